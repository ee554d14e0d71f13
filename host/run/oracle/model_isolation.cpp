// A fork for each test resets every kind of state, but costs more than a short test does. Most models need none: they
// have no writable statics, and call nothing that remembers. Both facts can be read from the object file. Any doubt
// means a fork, so a name that is missing below costs time and nothing else.

#include "host/run/oracle/model_isolation.hpp"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>

#include <elf.h>

namespace hilt {
namespace {

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
}

bool starts_with_one_of(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool is_stateless(std::string_view symbol) {
    const bool c_library = is_one_of(symbol, {"memchr", "memcmp", "memcpy", "memmove", "memset", "strcmp", "strlen",
                                              "printf", "putchar", "puts", "abort", "__assert_fail"});
    const bool compiler_support = is_one_of(
        symbol, {"_GLOBAL_OFFSET_TABLE_", "_Unwind_Resume", "__gxx_personality_v0", "__stack_chk_fail", "__popcountdi2",
                 "__cxa_allocate_exception", "__cxa_free_exception", "__cxa_throw", "__cxa_rethrow",
                 "__cxa_begin_catch", "__cxa_end_catch", "__cxa_throw_bad_array_new_length", "__cxa_pure_virtual"});
    const bool new_or_delete = is_one_of(symbol, {"_Znwm", "_Znam", "_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm"});
    const bool containers = starts_with_one_of(
        symbol, {"_ZNSt7__cxx1112basic_string", "_ZNKSt7__cxx1112basic_string", "_ZNSt8__detail15_List",
                 "_ZNKSt8__detail20_Prime_rehash", "_ZSt18_Rb_tree", "_ZSt28_Rb_tree", "_ZSt29_Rb_tree"});
    const bool exceptions = starts_with_one_of(symbol, {"_ZTI", "_ZTV", "_ZNSt9exception", "_ZNSt11logic_error",
                                                        "_ZNSt12out_of_range", "_ZNSt13runtime_error",
                                                        "_ZNSt16invalid_argument", "_ZSt21__glibcxx_assert_fail"}) ||
                            (symbol.starts_with("_ZSt") && symbol.find("__throw_") != std::string_view::npos);
    return c_library || compiler_support || new_or_delete || containers || exceptions ||
           symbol.starts_with("_ZN4hilt6detail10next_batch");
}

/// Reads within a file's bounds. What lies outside them is absent, or empty.
class ObjectFile {
public:
    explicit ObjectFile(std::string_view bytes) : bytes_(bytes) {}

    template <class T>
    [[nodiscard]] std::optional<T> entry(std::size_t table, std::size_t index) const {
        const std::string_view rest = from(table + (index * sizeof(T)));
        if (rest.size() < sizeof(T)) return std::nullopt;
        T value{};
        rest.copy(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    [[nodiscard]] std::string_view name(const Elf64_Shdr& strings, std::size_t offset) const {
        const std::string_view rest = from(strings.sh_offset + offset);
        return rest.substr(0, rest.find('\0'));
    }

private:
    [[nodiscard]] std::string_view from(std::size_t offset) const {
        return bytes_.substr(std::min(offset, bytes_.size()));
    }

    std::string_view bytes_;
};

bool holds_state(const Elf64_Shdr& section, std::string_view name) {
    // These two are marked writable for the loader's sake alone.
    return (section.sh_flags & SHF_WRITE) != 0 && section.sh_size != 0 &&
           !starts_with_one_of(name, {".data.rel.ro", ".data.rel.local.DW.ref."});
}

bool imports_no_state(const ObjectFile& file, const Elf64_Shdr& symbols, const Elf64_Shdr& names) {
    for (std::size_t i = 1; i < symbols.sh_size / sizeof(Elf64_Sym); ++i) {
        const auto symbol = file.entry<Elf64_Sym>(symbols.sh_offset, i);
        if (!symbol || symbol->st_shndx == SHN_COMMON) return false;
        if (symbol->st_shndx == SHN_UNDEF && !is_stateless(file.name(names, symbol->st_name))) return false;
    }
    return true;
}

}  // namespace

bool is_self_contained(std::string_view object_file) {
    const ObjectFile file(object_file);
    const auto header = file.entry<Elf64_Ehdr>(0, 0);
    if (!header || !object_file.starts_with(ELFMAG) || header->e_ident[EI_CLASS] != ELFCLASS64) return false;
    const auto section_at = [&](std::size_t index) { return file.entry<Elf64_Shdr>(header->e_shoff, index); };
    const auto section_names = section_at(header->e_shstrndx);

    bool saw_symbols = false;
    for (std::size_t i = 0; i < header->e_shnum; ++i) {
        const auto section = section_at(i);
        if (!section || !section_names || holds_state(*section, file.name(*section_names, section->sh_name)))
            return false;
        if (section->sh_type != SHT_SYMTAB) continue;
        const auto names = section_at(section->sh_link);
        if (!names || !imports_no_state(file, *section, *names)) return false;
        saw_symbols = true;
    }
    return saw_symbols;
}

}  // namespace hilt
