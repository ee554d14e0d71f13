#include "host/frontend/circuit/names.hpp"

#include <fmt/format.h>

namespace hilt::circuit {
namespace {

/// Those of SystemVerilog, since most tools read every file as that, and then a few that only Verilator or Icarus has.
constexpr std::string_view keywords =
    " accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before begin bind"
    " bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle checker class clocking cmos config"
    " const constraint context continue cover covergroup coverpoint cross deassign default defparam design disable"
    " dist do edge else end endcase endchecker endclass endclocking endconfig endfunction endgenerate endgroup"
    " endinterface endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable endtask"
    " enum event eventually expect export extends extern final first_match for force foreach forever fork forkjoin"
    " function generate genvar global highz0 highz1 if iff ifnone ignore_bins illegal_bins implements implies import"
    " incdir include initial inout input inside instance int integer interconnect interface intersect join join_any"
    " join_none large let liblist library local localparam logic longint macromodule matches medium modport module"
    " nand negedge nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed"
    " parameter pmos posedge primitive priority program property protected pull0 pull1 pulldown pullup"
    " pulsestyle_ondetect pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime ref reg"
    " reject_on release repeat restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime"
    " s_until s_until_with scalared sequence shortint shortreal showcancelled signed small soft solve specify"
    " specparam static string strong strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table"
    " tagged task this throughout time timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg"
    " type typedef union unique unique0 unsigned until until_with untyped use uwire var vectored virtual void wait"
    " wait_order wand weak weak0 weak1 while wildcard wire with within wor xnor xor"
    " bool mailbox process randomize semaphore std wone wreal ";

/// For U+00C0 to U+00FF, whose UTF-8 starts with the byte 0xc3.
constexpr std::string_view without_accent = "AAAAAAACEEEEIIIIDNOOOOO_OUUUUYTsaaaaaaaceeeeiiiidnooooo_ouuuuyty";

constexpr std::size_t longest_identifier = 100;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_plain(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

}  // namespace

std::string verilog_spelling(std::string_view name) {
    std::string plain;
    bool gap = false;
    for (std::size_t i = 0; i < name.size() && plain.size() < longest_identifier; ++i) {
        char c = name[i];
        // An accent may also follow its letter, as U+0300 to U+033F.
        if (c == '\xcc') {
            ++i;
            continue;
        }
        if (c == '\xc3' && i + 1 < name.size()) c = without_accent[static_cast<unsigned char>(name[++i]) % 64];
        if (is_plain(c)) {
            if (gap && !plain.empty() && !plain.ends_with('_')) plain += '_';
            // Two underscores mark the names that hilt and Verilator make.
            if (c != '_' || !plain.ends_with('_')) plain += c;
        }
        gap = !is_plain(c);
    }
    if (plain.empty()) return "net";
    if (is_digit(plain.front()) || plain.starts_with("hilt_")) return "n_" + plain;
    return keywords.find(fmt::format(" {} ", plain)) == std::string_view::npos ? plain : plain + "_";
}

std::string Names::take(std::string_view wanted) {
    const std::string base = verilog_spelling(wanted);
    std::string name = base;
    while (!taken_.insert(name).second) {
        name = fmt::format("{}{}{}", base, base.ends_with('_') ? "" : "_", ++repeats_[base] + 1);
    }
    return name;
}

}  // namespace hilt::circuit
