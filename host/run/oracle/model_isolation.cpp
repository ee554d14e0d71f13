// A fork for each test resets every kind of state, but costs more than a short test does. Most models need none: they
// have no writable statics, and call nothing that remembers. Both facts can be read from the table of symbols. Any
// doubt means a fork, so a name that is missing below costs time and nothing else.

#include "host/run/oracle/model_isolation.hpp"

#include <algorithm>
#include <ranges>
#include <string>

#include <fnmatch.h>

#include "host/model/text/names.hpp"

namespace hilt {
namespace {

/// Patterns, between commas. The last two sections are marked writable for the loader's sake alone.
constexpr std::string_view constant_sections = ".text*,.rodata*,.group,.data.rel.ro*,.data.rel.local.DW.ref.*";
constexpr std::string_view stateless_imports =
    "memchr,memcmp,memcpy,memmove,memset,strcmp,strlen,printf,putchar,puts,abort,__assert_fail,"
    "_GLOBAL_OFFSET_TABLE_,_Unwind_Resume,__gxx_personality_v0,__stack_chk_fail,__popcountdi2,__cxa_*_exception,"
    "__cxa_throw*,__cxa_rethrow,__cxa_*_catch,__cxa_pure_virtual,operator new(unsigned long),operator new[[]](unsigned "
    "long),operator delete*,"
    "typeinfo for *,"
    "vtable for *,std::__cxx11::basic_string<*,std::__detail::_List*,std::__detail::_Prime_rehash*,std::_Rb_tree*,"
    "std::exception::*,std::logic_error::*,std::out_of_range::*,std::runtime_error::*,std::invalid_argument::*,"
    "std::__glibcxx_assert_fail*,std::__throw_*,hilt::detail::next_batch*,hilt::detail::mark_as_clocked*";

bool matches_one_of(std::string_view patterns, std::string_view text) {
    return std::ranges::any_of(std::views::split(patterns, ','), [&](const auto& pattern) {
        return fnmatch(std::string(pattern.begin(), pattern.end()).c_str(), std::string(text).c_str(), 0) == 0;
    });
}

}  // namespace

bool is_self_contained(std::string_view symbols) {
    for (const auto& part : std::views::split(symbols, '\n')) {
        const std::string_view line(part.begin(), part.end());
        if (line.find('|') == std::string_view::npos) continue;
        const std::string_view section = line.substr(line.rfind('|') + 1);
        const bool is_harmless = section == "*UND*"
                                     ? matches_one_of(stateless_imports, trimmed(line.substr(0, line.find('|'))))
                                     : matches_one_of(constant_sections, section);
        if (!is_harmless) return false;
    }
    return symbols.find("|.text") != std::string_view::npos;
}

}  // namespace hilt
