// Hardware among the code that people leave in it for simulation.
module rom #(parameter FILE = "") (input logic [1:0] address, output logic [3:0] word);
  logic [3:0] words[4];
  initial $readmemh(FILE, words);
  assign word = words[address];
endmodule

module debug (input logic clk, rst_n, go, stop, output logic [3:0] first, second, output logic flag);
  typedef enum logic [1:0] {IDLE, RUN, DONE} state_t;
  localparam NOISY = 0;
  state_t state;
  logic flags[4];
  initial $readmemb("flags.mem", flags);
  rom #("first.hex") one (state, first);
  rom #("second_rom.hex") two (state, second);
  assign flag = flags[state];

  import "DPI-C" function void trace(int state);
  integer log, noise, cycles = 0;
  time started;
  real load = 0.0, delay = 0.1;
  string name;
  event finished;
  int history[$];
  bit verbose = $test$plusargs("verbose");

  function automatic string text_of(state_t value);
    return value == IDLE ? "idle" : "busy";
  endfunction
  task automatic stamp();
    started = $time;
  endtask

  always_ff @(posedge clk or negedge rst_n) begin
    if (!rst_n) begin
      state <= IDLE;
      load <= 0.0;
    end else begin
      if (state == IDLE && go) begin
        state <= #(delay) RUN;
        stamp();
      end
      if (state == RUN && stop) begin
        automatic int took = int'($time - started);
        state <= DONE;
        if (verbose && took > 3) $fdisplay(log, "%s took %0d", text_of(state), took);
        ->finished;
      end
      if (NOISY && verbose) state <= state_t'($random);
      load <= 0.9 * load + (state == RUN ? 0.1 : 0.0);
      assert (state != 2'd3) else $error("bad state");
    end
    if ($isunknown(go)) $fatal(1, "go is unknown");
  end

  initial begin
    log = $fopen("debug.log", "w");
    noise = $random;
    forever @(posedge clk) cycles++;
  end
  always @(finished) $display("%0d cycles", cycles);
  always @(negedge clk) if (go && stop) $display("both");
  always @(posedge clk) begin
    history.push_back(state);
    trace(state);
  end
  always_comb
    case (state)
      IDLE: name = "idle";
      default: name = state.name();
    endcase
  final $fclose(log);

  default clocking @(posedge clk); endclocking
  property ends(logic from);
    disable iff (!rst_n) from && stop |=> state == DONE;
  endproperty
  ends_soon: assert property (ends(state == RUN));
  cover property ($rose(go) ##[1:3] stop);
  covergroup states @(posedge clk);
    coverpoint state;
  endgroup
  states seen = new;
endmodule
