/* A stand-in for libnvidia-ml and libcuda. The environment describes the machine.
 *
 * NVML_<device>_<key> and CU_<device>_<key> give each answer; device 99 is the system itself, and
 * 100 + n is GPU 0's MIG instance n. A value of "!N" fails with error N, and a missing one is
 * "not supported".
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SYSTEM 99
#define MIG 100
#define GET(library, device, key) \
    const char *value = lookup(library, device, key); \
    if (!value) return 3; \
    if (value[0] == '!') return atoi(value + 1)
#define NVML(handle, key) GET("NVML", (intptr_t)(handle) - 1, key)

static const char *lookup(const char *library, int device, const char *key) {
    char name[64];
    snprintf(name, sizeof name, "%s_%d_%s", library, device, key);
    return getenv(name);
}

int nvmlInitWithFlags(unsigned flags) {
    GET("NVML", SYSTEM, "init");
    if (!strcmp(value, "hang")) sleep(600);
    return 0;
}
int nvmlInit_v2(void) { return nvmlInitWithFlags(0); }
int nvmlShutdown(void) { return 0; }
const char *nvmlErrorString(int code) { return "stand-in error"; }
int nvmlSystemGetDriverVersion(char *out, unsigned size) { GET("NVML", SYSTEM, "driver"); strcpy(out, value); return 0; }
int nvmlSystemGetCudaDriverVersion_v2(int *out) { GET("NVML", SYSTEM, "cuda"); *out = atoi(value); return 0; }
int nvmlDeviceGetCount_v2(unsigned *out) { GET("NVML", SYSTEM, "count"); *out = atoi(value); return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, intptr_t *out) { NVML(index + 1, "handle"); *out = index + 1; return 0; }
int nvmlDeviceGetName(void *gpu, char *out, unsigned size) { NVML(gpu, "name"); strcpy(out, value); return 0; }
int nvmlDeviceGetUUID(void *gpu, char *out, unsigned size) { NVML(gpu, "uuid"); strcpy(out, value); return 0; }
int nvmlDeviceGetMemoryInfo(void *gpu, uint64_t *out) { NVML(gpu, "memory"); *out = atoll(value); return 0; }
int nvmlDeviceGetGpuInstanceId(void *gpu, unsigned *out) { NVML(gpu, "gi"); *out = atoi(value); return 0; }
int nvmlDeviceGetComputeInstanceId(void *gpu, unsigned *out) { *out = 0; return 0; }
int nvmlDeviceGetMaxMigDeviceCount(void *gpu, unsigned *out) { *out = 7; return 0; }
int nvmlDeviceGetMigMode(void *gpu, unsigned *now, unsigned *pending) { NVML(gpu, "mig"); *now = *pending = 1; return 0; }
int nvmlDeviceGetMigDeviceHandleByIndex(void *gpu, unsigned slot, intptr_t *out) {
    NVML(MIG + slot + 1, "uuid");
    *out = MIG + slot + 1;
    return 0;
}
int nvmlDeviceGetCudaComputeCapability(void *gpu, int *major, int *minor) {
    NVML(gpu, "cc");
    return sscanf(value, "%d.%d", major, minor) != 2;
}
int nvmlDeviceGetPciInfo_v3(void *gpu, unsigned *out) {
    NVML(gpu, "bus");
    return sscanf(value, "%x:%x", &out[4], &out[5]) != 2; /* domain and bus follow a 16-byte name */
}

int cuInit(unsigned flags) {
    if (getenv("CU_LOG")) {
        FILE *log = fopen(getenv("CU_LOG"), "a");
        fprintf(log, "%d\n", getpid());
        fclose(log);
    }
    GET("CU", SYSTEM, "init");
    if (!strcmp(value, "hang")) sleep(600);
    return 0;
}
int cuIpcOpenMemHandle(void) { return 801; } /* Numba starts only if it is there */
int cuDriverGetVersion(int *out) { GET("CU", SYSTEM, "cuda"); *out = atoi(value); return 0; }
int cuDeviceGetCount(int *out) { GET("CU", SYSTEM, "count"); *out = atoi(value); return 0; }
int cuDeviceGet(int *out, int ordinal) { *out = ordinal; return 0; }
int cuDeviceGetName(char *out, int size, int device) { GET("CU", device, "name"); strcpy(out, value); return 0; }
int cuDeviceTotalMem_v2(size_t *out, int device) { GET("CU", device, "memory"); *out = atoll(value); return 0; }
static const char *attribute_key(int attribute) {
    switch (attribute) { /* the numbers of cuda.h */
    case 16: return "sms";
    case 18: return "integrated";
    case 36: return "khz";
    case 37: return "bits";
    case 38: return "l2";
    case 75: case 76: return "cc";
    default: return "unknown";
    }
}
int cuDeviceGetAttribute(int *out, int attribute, int device) {
    GET("CU", device, attribute_key(attribute));
    *out = atoi(attribute == 76 ? strchr(value, '.') + 1 : value);
    return 0;
}
int cuDeviceGetUuid_v2(unsigned char *out, int device) {
    GET("CU", device, "uuid");
    value += 4;
    for (int i = 0; i < 16; i++, value += 2) sscanf(value += *value == '-', "%2hhx", &out[i]);
    return 0;
}
