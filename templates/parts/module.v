// {{ header.notice }}
//
{{ header.about }}

`default_nettype none

module {{ header.name }} {% block parameters %}{% endblock %}(
{%- block ports %}{% endblock %}
);
{%- block body %}{% endblock %}

endmodule

`default_nettype wire
