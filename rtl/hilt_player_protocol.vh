// The player's constants, for the gateware and, through cmake/constants.cmake, for the host.
// docs/internals/protocol.md explains them.

// verilator lint_off UNUSEDPARAM
localparam [7:0] VERSION = 8'h01;

// The identity is the version, a byte that is 1 for a fresh design, and the image's id.
localparam integer IDENTITY_BYTES = 10;

// The flags of a command's first byte.
localparam [7:0] COMMAND_HOLD = 8'h01;
localparam [7:0] COMMAND_LAST = 8'h02;
localparam [7:0] COMMAND_MARK = 8'h04;

// The byte that ends a test's responses.
localparam [7:0] END_UNBROKEN = 8'ha4;
localparam [7:0] END_BROKEN = 8'ha5;

// Beside its data, each word of a buffer has room for a hold's count and for flags. A mark is one more flag.
localparam integer COUNT_BYTES = 2;
localparam integer VECTOR_FLAGS = 2;
localparam integer RESPONSE_FLAGS = 3;

// The link clocks that a step needs: at least, and beyond one for each word of a vector or of a response.
localparam integer LEAST_DIVIDER = 4;
localparam integer VECTOR_LATENCY = 2;
localparam integer RESPONSE_LATENCY = 3;

// The fewest records that a buffer must hold.
localparam integer LEAST_RECORDS = 4;
// verilator lint_on UNUSEDPARAM
