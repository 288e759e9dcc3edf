{{ model.notice.comment("//") }}
//
{%- if model.version.is_some() %}
// The driver of `{{ name }}`, and macros for its byte addresses under Intel's names. Those do not
// start with the design's name, so a file that uses two designs includes only their drivers.
// Each kernel has a header of its own, which this one includes.
{%- if model.is_board %}
//
// The macros give register addresses, which a host reaches only through the board's window.
{%- endif %}
{%- else %}
// `{{ name }}` has no registers, so there is nothing here for a host to read or write.
{%- endif %}

#ifndef {{ upper }}_REGISTER_MAP_OFFSETS_H
#define {{ upper }}_REGISTER_MAP_OFFSETS_H

#include "{{ driver }}"
{%- if let Some(version) = model.version %}

#define CSR_VERSION_NUMBER ({{ version.number }})

// The bits of a kernel's status. Intel's headers use the same guards.
#ifndef __REGISTER_BITOFFSET_MACROS__
#define __REGISTER_BITOFFSET_MACROS__
#define KERNEL_REGISTER_MAP_DONE_OFFSET ({{ crate::csr::DONE_BIT }})
#define KERNEL_REGISTER_MAP_BUSY_OFFSET ({{ crate::csr::BUSY_BIT }})
#define KERNEL_REGISTER_MAP_RUNNING_OFFSET ({{ crate::csr::RUNNING_BIT }})
#endif

#ifndef __REGISTER_BITMASK_MACROS__
#define __REGISTER_BITMASK_MACROS__
#define KERNEL_REGISTER_MAP_DONE_MASK ({{ "{:#x}"|format(1 << crate::csr::DONE_BIT) }})
#define KERNEL_REGISTER_MAP_BUSY_MASK ({{ "{:#x}"|format(1 << crate::csr::BUSY_BIT) }})
#define KERNEL_REGISTER_MAP_RUNNING_MASK ({{ "{:#x}"|format(1 << crate::csr::RUNNING_BIT) }})
#endif
{%- for (kernel, base) in self.blocks() %}
{%- if loop.first %}

// Where each kernel's block starts.
{%- endif %}
#define {{ c_macros::prefix(kernel) }}_OFFSET ({{ "{:#x}"|format(base) }})
{%- endfor %}
{%- endif %}
{%- for kernel in kernels %}
{%- if loop.first %}
{% endif %}
#include "{{ self::header_path(kernel) }}"
{%- endfor %}

#endif
