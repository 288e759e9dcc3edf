
  input  wire clock,
  input  wire resetn,

  // An item enters when open and offered are both high.
  input  wire wanted,   // the run has items left
  input  wire offered,  // every input pipe has a beat
  output wire open,     // an item may enter

  // The kernel.
  output wire enable,
  output wire item_valid,
