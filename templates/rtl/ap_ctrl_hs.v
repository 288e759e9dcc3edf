{% extends "parts/module.v" %}
{% block ports %}
  input  wire clock,
  input  wire resetn,

  // The run. Each is high for one cycle.
  input  wire start,
  output wire finishes,  // the run's own ap_done, with which its results are valid
  output wire done,      // the later of that and ap_ready

  // The kernel.
  output wire ap_start,
  input  wire ap_done,
  input  wire ap_ready,
  input  wire ap_idle
{%- endblock %}
{% block body %}

  reg holding_q;     // ap_ready has not come yet
  reg unfinished_q;  // nor has ap_done

  wire is_taken   = !ap_start || ap_ready;
  wire unfinished = start || unfinished_q;

  // A block may hold ap_done high while it is idle. So before ap_ready, ap_done counts only once
  // the block has seen a clock edge with ap_start, and has lowered ap_idle.
  wire has_begun = is_taken || (holding_q && !ap_idle);

  always @(posedge clock) begin
    if (!resetn) begin
      holding_q    <= 1'b0;
      unfinished_q <= 1'b0;
    end else begin
      holding_q    <= !is_taken;
      unfinished_q <= unfinished && !finishes;
    end
  end

  assign ap_start = start || holding_q;
  assign finishes = unfinished && has_begun && ap_done;
  assign done     = is_taken && (unfinished ? ap_done : holding_q);
{%- endblock %}
