{%- for port in ports %}
PORT({{ port.member }}, "{{ port.kind }}", {{ port.bits }})
{%- endfor %}
{%- for probe in job.probes %}
PROBE("TOP.{{ probe.scope }}", "{{ probe.name }}", {{ probe.bits }})
{%- endfor %}
