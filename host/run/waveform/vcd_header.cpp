#include "host/run/waveform/vcd_header.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/model/text/names.hpp"
#include "host/model/text/numbers.hpp"
#include "host/model/text/terminal.hpp"

namespace hilt::measure {
namespace {

constexpr std::size_t deepest_scope = 256;
constexpr std::size_t longest_declaration = 4096;
constexpr std::size_t longest_scope = 16384;
constexpr std::size_t listed_scopes = 8;

/// Writers differ in whether they keep the backslash of an escaped name, and the brackets of a generate loop.
std::string plain(std::string name) {
    std::erase_if(name, [](char letter) { return letter == '\\' || letter == ' '; });
    std::ranges::replace(name, '(', '[');
    std::ranges::replace(name, ')', ']');
    return name;
}

/// A signal, or a part of one, that a variable may be named after.
struct Named {
    std::string name;
    std::size_t signal = 0;
    std::optional<std::size_t> part;
};

/// By signal.
using Pieces = std::map<std::size_t, DumpedBits>;

class HeaderReader {
public:
    HeaderReader(VcdTokens& tokens, const Sought& sought)
        : tokens_(tokens), sought_(sought), module_(plain(sought.module)), signals_(sought.signals) {
        const auto add = [&](const Named& named) {
            longest_name_ = std::max(longest_name_, named.name.size());
            by_name_.emplace(lower_case(named.name), named);
        };
        for (std::size_t i = 0; i < signals_.size(); ++i) {
            const std::string name = plain(signals_[i].name);
            add({name, i});
            for (std::size_t part = 0; part < signals_[i].parts.size(); ++part)
                add({name + plain(signals_[i].parts[part].suffix), i, part});
        }
    }

    VcdHeader read(const std::string& wanted) {
        read_declarations();
        adopt_lower_case();
        header_.scope = choose(plain(wanted));
        for (const auto& [index, bits] : scopes_[header_.scope])
            std::ranges::move(bits.destinations(signals_[index]), std::back_inserter(header_.destinations));
        header_.scope = shown(header_.scope);
        return std::move(header_);
    }

private:
    static std::string shown(const std::string& scope) { return scope.starts_with("TOP.") ? scope.substr(4) : scope; }

    std::string_view word() {
        const std::string_view text = tokens_.next();
        if (!text.empty()) return text;
        throw input_error("truncated-waveform"_name, tokens_.place(),
                          "the file is truncated: it ends before $enddefinitions",
                          "let the simulation finish, and check the free disk space");
    }

    std::vector<std::string> words_to_end(bool is_prose) {
        std::vector<std::string> words;
        std::size_t size = 0;
        for (std::string_view text = word(); text != "$end"; text = word()) {
            size += text.size();
            if (size <= longest_declaration) {
                words.emplace_back(text);
            } else if (!is_prose) {
                throw malformed(fmt::format("a declaration has over {} characters", longest_declaration));
            }
        }
        return words;
    }

    [[nodiscard]] Error malformed(const std::string& what) const {
        return input_error("not-a-vcd-file"_name, tokens_.place(), printable(what),
                           "check that this is a VCD file as a simulator wrote it");
    }

    void read_declarations() {
        for (std::string keyword; keyword != "$enddefinitions";) {
            keyword = word();
            // Migen has left out $enddefinitions.
            if (keyword == "$dumpvars") return;
            if (!keyword.starts_with('$'))
                throw malformed(fmt::format("expected a VCD declaration, not '{}'", clipped(keyword, 40)));
            const std::vector<std::string> words = words_to_end(keyword != "$var" && keyword != "$scope");
            if (keyword == "$version") {
                header_.writer = printable(fmt::format("{}", fmt::join(words, " ")));
            } else if (keyword == "$timescale") {
                header_.timescale = printable(fmt::format("{}", fmt::join(words, "")));
            } else if (keyword == "$var") {
                declare(words);
            } else if (keyword == "$scope") {
                if (path_.size() == deepest_scope)
                    throw malformed(fmt::format("scopes are nested over {} deep", deepest_scope));
                path_.push_back(words.size() > 1 ? plain(words[1]) : "");
                tell("", 0);
                path_size_ += path_.back().size();
                if (path_size_ > longest_scope)
                    throw malformed(fmt::format("the full name of a scope has over {} characters", longest_scope));
            } else if (keyword == "$upscope") {
                if (path_.empty()) throw malformed("$upscope closes no scope");
                path_size_ -= path_.back().size();
                path_.pop_back();
            }
        }
    }

    void declare(const std::vector<std::string>& words) {
        std::uint32_t width = 0;
        if (words.size() < 4 || !read_number(words[1], width))
            throw malformed("$var needs a type, a width below 2^32, a code and a name");
        if (words[0].starts_with("real") || words[0] == "shortreal" || words[0] == "string") return;
        const std::string name = plain(fmt::format("{}", fmt::join(words.begin() + 3, words.end(), "")));
        tell(name, width);
        if (name != lower_case(name)) with_capitals_.insert(scope_at(path_.size()));
        offer(name, {words[2], width});
        const std::size_t bracket = name.rfind('[');
        if (bracket == std::string::npos || !name.ends_with(']')) return;
        const std::string_view range = std::string_view(name).substr(bracket + 1, name.size() - bracket - 2);
        std::int32_t left = 0;
        std::int32_t right = 0;
        if (read_number(range.substr(0, range.find(':')), left) &&
            read_number(range.substr(range.find(':') + 1), right))
            offer(name.substr(0, bracket), {words[2], width, std::min(left, right), std::max(left, right)});
    }

    [[nodiscard]] std::string scope_at(std::size_t depth) const {
        return fmt::format("{}", fmt::join(std::span(path_).first(depth), "."));
    }

    /// `variable` is empty for the scope itself.
    void tell(const std::string& variable, std::size_t width) const {
        if (!sought_.on_name) return;
        std::string outer;
        std::optional<std::string> below;
        for (const std::string& name : path_) {
            if (below) {
                if (!name.starts_with("genblk")) *below += name + ".";
            } else {
                outer += outer.empty() ? name : "." + name;
                if (shown(outer) == sought_.scope) below = "";
            }
        }
        if (!below || (*below + variable).empty()) return;
        sought_.on_name(variable.empty() ? below->substr(0, below->size() - 1) : *below + variable, width);
    }

    /// Each enclosing scope may be the design's, with this as a register further down.
    void offer(std::string name, const DumpedBits::Piece& piece) {
        for (std::size_t depth = path_.size();; name = fmt::format("{}.{}", path_[--depth], name)) {
            const auto [first, last] = by_name_.equal_range(lower_case(name));
            for (auto found = first; found != last; ++found) {
                const Named& named = found->second;
                const bool is_alone =
                    std::all_of(first, last, [&](const auto& other) { return other.second.name == named.name; });
                if (named.name == name || (is_alone && name == found->first))
                    (named.name == name ? scopes_ : lower_cased_)[scope_at(depth)][named.signal].add(named.part, piece);
            }
            if (depth == 0 || name.size() >= longest_name_) return;
        }
    }

    /// Simulators of VHDL write all names in lower case. In a scope that has a capital, such a name is another
    /// signal's.
    void adopt_lower_case() {
        for (auto& [scope, found] : lower_cased_) {
            if (with_capitals_.contains(scope)) continue;
            for (auto& [signal, bits] : found) scopes_[scope][signal].add(std::move(bits));
        }
    }

    [[nodiscard]] std::vector<std::string> faults_of(const Pieces& found) const {
        std::vector<std::string> faults;
        for (std::size_t i = 0; i < signals_.size(); ++i) {
            const Signal& signal = signals_[i];
            if (!signal.is_port || (found.contains(i) && !found.at(i).destinations(signal).empty())) continue;
            const std::size_t width = found.contains(i) ? found.at(i).width(signal) : 0;
            faults.push_back(width == 0 ? fmt::format("'{}' is missing", signal.name)
                                        : fmt::format("'{}' has {} there and {} in the design", signal.name,
                                                      counted(width, "bit"), signal.width));
        }
        return faults;
    }

    static std::string some_of(std::vector<std::string> texts) {
        if (texts.size() > listed_scopes) {
            texts.resize(listed_scopes);
            texts.emplace_back("...");
        }
        return printable(fmt::format("{}", fmt::join(texts, ", ")));
    }

    /// A testbench often has a net for each port. That is no choice to make if they are the very same signals.
    [[nodiscard]] bool mirrors(const std::string& outer, const std::string& inner) const {
        if (!outer.empty() && !inner.starts_with(outer + ".")) return false;
        return outer != inner && std::ranges::all_of(scopes_.at(inner), [&](const auto& entry) {
                   const Signal& signal = signals_[entry.first];
                   return !signal.is_port ||
                          entry.second.destinations(signal) == scopes_.at(outer).at(entry.first).destinations(signal);
               });
    }

    [[nodiscard]] bool has_capital_port() const {
        return std::ranges::any_of(
            signals_, [](const Signal& signal) { return signal.is_port && signal.name != lower_case(signal.name); });
    }

    /// Of several scopes with all ports, keeps those that are likeliest to be the design's: they spell the ports as it
    /// does, have the most of its registers, and are not the testbench itself.
    void narrow(std::vector<std::string>& scopes) const {
        const auto keep_best = [&](const auto& score) {
            const auto best = score(*std::ranges::max_element(scopes, {}, score));
            std::erase_if(scopes, [&](const std::string& scope) { return score(scope) < best; });
        };
        keep_best([&](const std::string& scope) { return with_capitals_.contains(scope) || !has_capital_port(); });
        keep_best([&](const std::string& scope) { return scopes_.at(scope).size(); });
        keep_best([&](const std::string& scope) {
            return lower_case(shown(scope)) == lower_case(module_) || shown(scope).find('.') != std::string::npos;
        });
    }

    std::string choose(const std::string& wanted) {
        std::vector<std::string> complete;
        std::optional<std::string> nearest;
        for (const auto& [scope, found] : scopes_) {
            const std::size_t faults = faults_of(found).size();
            if (faults == 0) complete.push_back(scope);
            if (!nearest || faults < faults_of(scopes_.at(*nearest)).size()) nearest = scope;
        }
        std::vector<std::string> names(complete.size());
        std::ranges::transform(complete, names.begin(), shown);
        const Place file{tokens_.place().file};
        const std::string hint = complete.empty() ? "dump every port of the instance, and check --top and -G"
                                                  : "give --scope one of: " + some_of(names);
        if (!wanted.empty()) {
            nearest = scopes_.contains(wanted) ? wanted : "TOP." + wanted;
            if (!scopes_.contains(*nearest)) nearest = lower_case(wanted);
            if (!scopes_.contains(*nearest))
                throw input_error("unknown-scope"_name, file,
                                  fmt::format("the waveform has no scope '{}' with ports of the design", wanted), hint);
            if (faults_of(scopes_.at(*nearest)).empty()) return *nearest;
        } else if (!complete.empty()) {
            narrow(complete);
            const std::string& last = complete.back();
            if (std::ranges::all_of(complete, [&](const auto& scope) { return scope == last || mirrors(scope, last); }))
                return last;
            throw input_error("ambiguous-scope"_name, file, "several scopes have all ports of the design", hint);
        }
        if (!nearest) throw input_error("ports-not-dumped"_name, file, "no scope has any port of the design", hint);
        throw input_error("ports-not-dumped"_name, file,
                          fmt::format("scope '{}' does not have the design's ports: {}", printable(shown(*nearest)),
                                      some_of(faults_of(scopes_.at(*nearest)))),
                          hint);
    }

    VcdTokens& tokens_;
    const Sought& sought_;
    std::string module_;
    const std::vector<Signal>& signals_;
    std::multimap<std::string, Named> by_name_;  ///< In lower case.
    std::vector<std::string> path_;
    std::size_t path_size_ = 0;
    std::size_t longest_name_ = 0;
    std::map<std::string, Pieces> scopes_;
    std::map<std::string, Pieces> lower_cased_;
    std::set<std::string> with_capitals_;  ///< The scopes in which a variable has one.
    VcdHeader header_;
};

}  // namespace

VcdHeader read_header(VcdTokens& tokens, const Sought& sought) {
    return HeaderReader(tokens, sought).read(sought.scope);
}

std::string time_text(Time time, const std::string& timescale) {
    constexpr std::array<std::string_view, 6> units{"fs", "ps", "ns", "us", "ms", "s"};
    const std::size_t letters = std::min(timescale.find_first_not_of('0', 1), timescale.size());
    const auto* unit = std::ranges::find(units, std::string_view(timescale).substr(letters));
    if (time.billionths != 0) {
        std::string fraction = fmt::format("{:09}", time.billionths);
        fraction.resize(fraction.find_last_not_of('0') + 1);
        return fmt::format("#{}.{}", time.whole, fraction);
    }
    if (!timescale.starts_with('1') || unit == units.end()) return fmt::format("#{}", time.whole);
    std::string digits = std::to_string(time.whole) + (time.whole == 0 ? "" : timescale.substr(1, letters - 1));
    for (; digits.ends_with("000") && *unit != units.back(); ++unit) digits.resize(digits.size() - 3);
    return fmt::format("{} {}", digits, *unit);
}

}  // namespace hilt::measure
