// Puts a register on each port of a module, so that every path through it is timed, and needs
// only three pins however many ports there are.

(* blackbox *)
module \{{ top }} (
{%- for port in ports %}
  {{ port.direction }} [{{ port.bits - 1 }}:0] \{{ port.name }} {% if !loop.last %},{% endif %}
{%- endfor %}
);
endmodule

module {{ top }}_harness (
  input  wire clock,
  input  wire sin,
  output wire sout
);

  // These names reach the cells, whose order affects placement. Renaming one may change the figures.
  reg  [{{ input_bits - 1 }}:0] i;
  wire [{{ output_bits - 1 }}:0] o;
  reg  [{{ output_bits - 1 }}:0] cap;  // the outputs, captured
  reg  [{{ output_bits - 1 }}:0] sr;  // a signature, through which each of them reaches the pin

  always @(posedge clock) begin
    i   <= {i, sin};
    cap <= o;
    sr  <= (sr << 1) ^ cap;
  end

  assign sout = sr[{{ output_bits - 1 }}];

  (* keep *)
  \{{ top }} u (
{%- for port in ports %}
    .\{{ port.name }} ({{ port.signal }}){% if !loop.last %},{% endif %}
{%- endfor %}
  );

endmodule
