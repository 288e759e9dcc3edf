{{ model.notice.comment("//") }}
//
{{ doc.comment("//") }}

// This comes before the guard, so that either header can be included first.
#include "../register_map_offsets.h"

#ifndef {{ upper }}_KERNEL_{{ prefix }}_H
#define {{ upper }}_KERNEL_{{ prefix }}_H
{%- if let Some(block) = block %}

// Byte addresses. A `_SIZE` counts bytes, and a `_MASK` picks those bytes from their 64-bit word.
{%- for register in macros %}
#define {{ register.stem }}_REG ({{ "{:#x}"|format(register.address - block.base) }} + {{ prefix }}_OFFSET)
{%- if let Some(size) = register.size %}
#define {{ register.stem }}_SIZE ({{ size }})
{%- endif %}
{%- if let Some(mask) = register.mask %}
#define {{ register.stem }}_MASK ({{ "{:#x}"|format(mask) }}ULL)
{%- endif %}
{%- endfor %}
{%- else %}

// It has no registers.
{%- endif %}

#endif
