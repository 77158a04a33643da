"""The service's limits. docs/service.md states each one."""

from archroute._binaries.source import GIB, MIB, ScanLimits

HEAD_BYTES = 64 * 1024  # the request line and the headers
JSON_BYTES = 1 * MIB
UPLOAD_BYTES = 256 * MIB
BATCH_ITEMS = 1000
LIST_ITEMS = 200
FORM_PARTS = 16

IDLE_SECONDS = 30
SLOWEST_BYTES_A_SECOND = 16 * 1024  # or a trickle would hold an upload's place for ever
SHUTDOWN_SECONDS = 8  # inside the ten that `docker stop` allows
DETECT_SECONDS = 5

SHORT_QUESTION_BYTES = 512  # a longer route is answered in the pool

# In each worker, scans have one pool of processes, and the other slow questions a second.
POOL_PROCESSES = 2
UPLOADS_AT_ONCE = 32
QUESTIONS_AT_ONCE = 256
SCAN_SECONDS = 300
QUESTION_SECONDS = 30
SCAN_LIMITS = ScanLimits(
    unpacked_bytes=4 * GIB, image_bytes=256 * MIB, ptx_bytes=32 * MIB, records=1_000_000, nesting=8
)
