typedef struct {
  uint32_t base;
  // How many runs it can hold: one in progress, and perhaps one queued.
  uint32_t slots;
} {{ name }}_impl_kernel;

static inline const {{ name }}_impl_kernel *{{ name }}_impl_kernel_at(uint32_t kernel) {
  static const {{ name }}_impl_kernel kernels[] = {
{%- for kernel in model.controlled %}
      {{ "{" }}{{ "{:#x}"|format(kernel.base) }}, {{ kernel.slots }}},  // `{{ kernel.name }}`
{%- endfor %}
  };
  return &kernels[kernel];
}

static inline uint32_t {{ name }}_impl_runs_in(uint32_t status) {
  return (status & {{ upper }}_IMPL_RUNNING ? 1u : 0u) + (status & {{ upper }}_IMPL_BUSY ? 1u : 0u);
}

// Polls a kernel's runs, and collects its finishes. Every poll does, so no counter saturates.
static inline {{ name }}_result {{ name }}_impl_collect({{ name }}_device *device, uint32_t kernel) {
  const uint32_t base = {{ name }}_impl_kernel_at(kernel)->base;
  uint32_t status = 0, finished = 0;
  {{ name }}_result result = {{ name }}_impl_status(device, base, &status);
  if (!result && (status & {{ upper }}_IMPL_DONE)) {
{%- if version.has_finish_counter %}
    uint32_t again = 0;
    result = {{ name }}_impl_load(device, base + {{ upper }}_IMPL_FINISH_COUNTER, &finished, 1);
    // The board may have been disconnected between the two reads.
    if (!result && finished == UINT32_MAX) result = {{ name }}_impl_status(device, base, &again);
{%- else %}
    result = {{ name }}_impl_store(device, base + {{ upper }}_IMPL_STATUS, 0);
    finished = 1;
{%- endif %}
  }
  if (result) return result;
  device->outstanding[kernel] = {{ name }}_impl_runs_in(status);
  device->finishes[kernel] += finished;
  return {{ upper }}_NO_ERROR;
}

static inline {{ name }}_result {{ name }}_impl_await_fewer(
    {{ name }}_device *device, uint32_t kernel, uint32_t runs) {
  for (uint32_t polls = 0;;) {
    const {{ name }}_result result = {{ name }}_impl_collect(device, kernel);
    if (result || device->outstanding[kernel] < runs) return result;
    if (!{{ name }}_impl_pause(device, &polls)) return {{ upper }}_TIMEOUT_ERROR;
  }
}

// It makes no read if a slot is known to be free.
static inline {{ name }}_result {{ name }}_impl_await_slot({{ name }}_device *device, uint32_t kernel) {
  const uint32_t slots = {{ name }}_impl_kernel_at(kernel)->slots;
  if (device->outstanding[kernel] < slots) return {{ upper }}_NO_ERROR;
  return {{ name }}_impl_await_fewer(device, kernel, slots);
}

static inline {{ name }}_result {{ name }}_impl_begin_run({{ name }}_device *device, uint32_t kernel) {
  const uint32_t base = {{ name }}_impl_kernel_at(kernel)->base;
{%- if version.starts_in_status %}
  // The start bit is in the status, whose other bits are written back.
  uint32_t status = 0;
  {{ name }}_result result = {{ name }}_impl_await_slot(device, kernel);
  if (!result) result = {{ name }}_impl_status(device, base, &status);
{%- else %}
  const {{ name }}_result result = {{ name }}_impl_await_slot(device, kernel);
{%- endif %}
  if (result) return result;
  // Counted first: a write that reports a failure may still have started a run.
  device->outstanding[kernel]++;
  return {{ name }}_impl_store(device, base + {{ upper }}_IMPL_START, {% if version.starts_in_status %}status | {% endif %}{{ upper }}_IMPL_GO);
}

static inline {{ name }}_result {{ name }}_impl_end_runs(
    {{ name }}_device *device, uint32_t kernel, uint64_t *finishes) {
  const {{ name }}_result result = {{ name }}_impl_await_fewer(device, kernel, 1);
  if (result) return result;
  if (finishes) *finishes = device->finishes[kernel];
  device->finishes[kernel] = 0;
  return {{ upper }}_NO_ERROR;
}
