// Hardware limits in words. One that has no label here is shown under its own name.

const number = (value) => value.toLocaleString("en");
const bytes = (value) => `${number(value / 1024)} KiB`;

const LIMITS = {
  smem_per_block_optin: ["Shared memory per block, with opt-in", bytes],
  smem_per_block: ["Shared memory per block, by default", bytes],
  smem_per_block_oversized: ["Shared memory per block, oversized mode", bytes],
  smem_per_sm: ["Shared memory per SM", bytes],
  reserved_smem_per_block: ["Shared memory reserved per block", bytes],
  tmem_columns: ["Tensor memory columns"],
  threads_per_sm: ["Threads per SM"],
  blocks_per_sm: ["Blocks per SM"],
  max_threads_per_block: ["Threads per block"],
  regs_per_sm: ["Registers per SM"],
  regs_per_block: ["Registers per block"],
  regs_per_thread: ["Registers per thread"],
};

export const limitLabel = (name) => LIMITS[name]?.[0] ?? name;

export function limitValue(name, value, vocabulary) {
  if (value === null) return vocabulary.optional_limits.includes(name) ? "none" : "unknown";
  return (LIMITS[name]?.[1] ?? number)(value);
}

/** Their names in the order of the labels, without a mode that the GPU lacks. */
export function limitNames(limits, vocabulary) {
  const isShown = (name) => name in limits && (limits[name] !== null || !vocabulary.optional_limits.includes(name));
  return Object.keys({ ...LIMITS, ...limits }).filter(isShown);
}
