// A shifting queue that counts its entries whose low bits equal `key`. It has an asynchronous reset, a decision in a
// loop, and more than 64 bits of inputs and of outputs.
module queue #(
    parameter int DEPTH = 4
) (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        push,
    input  logic        pop,
    input  logic [ 2:0] key,
    input  logic [63:0] data,
    output logic [63:0] head,
    output logic [ 7:0] level,
    output logic [ 7:0] found
);
  logic [63:0] slots[DEPTH+1];
  logic takes, gives;
  assign gives = pop && level != 0;
  assign takes = push && (level != 8'(DEPTH) || pop);
  assign slots[DEPTH] = '0;
  assign head = slots[0];

  for (genvar i = 0; i < DEPTH; i++) begin : slot
    logic [63:0] entry;
    assign slots[i] = entry;
    always_ff @(posedge clk or negedge rst_n) begin
      if (!rst_n) entry <= '0;
      else if (takes && level - 8'(gives) == 8'(i)) entry <= data;
      else if (gives) entry <= slots[i+1];
    end
  end

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) level <= '0;
    else level <= level + 8'(takes) - 8'(gives);
  end

  always_comb begin
    found = '0;
    for (int i = 0; i < DEPTH; i++) if (8'(i) < level && slots[i][2:0] == key) found++;
  end
endmodule
