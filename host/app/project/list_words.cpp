#include "host/app/project/list_words.hpp"

#include <cstdlib>
#include <string_view>
#include <utility>

#include <fmt/format.h>

namespace hilt::cli {
namespace {

constexpr std::size_t none = std::string_view::npos;

class Scanner {
public:
    Scanner(std::string_view text, std::string file) : rest_(text), place_{std::move(file), 1, 1} {}

    std::vector<Word> words() {
        std::vector<Word> found;
        while (!rest_.empty()) {
            if (const std::size_t length = space_length(); length > 0) {
                take(length);
            } else if (rest_.starts_with("//") || rest_.starts_with('#')) {
                take(rest_.find('\n'));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == none)
                    throw input_error("unclosed"_name, place_, "this comment is not closed", "end it with */");
                take(end + 2);
            } else if (Word word = next_word(); !word.text.empty()) {
                found.push_back(std::move(word));
            }
        }
        return found;
    }

private:
    [[nodiscard]] std::size_t space_length() const {
        for (const std::string_view space : {" ", "\t", "\n", "\f", "\x1a", "\\\n", "\u00a0", "\ufeff"}) {
            if (rest_.starts_with(space)) return space.size();
        }
        return 0;
    }

    std::string_view take(std::size_t size) {
        const std::string_view taken = rest_.substr(0, size);
        rest_.remove_prefix(taken.size());
        for (const char c : taken) {
            place_.line += c == '\n' ? 1 : 0;
            place_.column = c == '\n' ? 1 : place_.column + 1;
        }
        return taken;
    }

    Word next_word() {
        Word word{.place = place_};
        // An apostrophe opens a quote only at the start of a word, since one inside is a Verilog literal's: W=8'hff.
        char quote = rest_.starts_with('\'') ? take(1).front() : '\0';
        while (!rest_.empty() && !rest_.starts_with('\n') && (quote != '\0' || space_length() == 0)) {
            if (quote == '\0' && rest_.starts_with("// ")) break;
            if (rest_.starts_with("\\\"") || rest_.starts_with("\\ ") || rest_.starts_with("\\$")) {
                word.text += take(2).back();
            } else if (rest_.front() == (quote == '\0' ? '"' : quote)) {
                quote = quote == '\0' ? '"' : '\0';
                take(1);
            } else if (rest_.starts_with('$') && quote != '\'') {
                word.text += variable();
            } else {
                word.text += take(1);
            }
        }
        if (quote != '\0')
            throw input_error("unclosed"_name, word.place, "this quote is not closed", "close it on the same line");
        return word;
    }

    /// The value of $NAME, ${NAME} or $(NAME).
    std::string variable() {
        const Place place = place_;
        take(1);
        const char closing = rest_.starts_with('{') ? '}' : rest_.starts_with('(') ? ')' : '\0';
        if (closing != '\0') take(1);
        const std::string name(
            take(rest_.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_")));
        if (name.empty() || (closing != '\0' && !take(1).starts_with(closing))) {
            throw input_error("bad-variable"_name, place, "this is not a variable",
                              "write $NAME or ${NAME}, or \\$ for a dollar sign");
        }
        const char* value = std::getenv(name.c_str());
        if (value == nullptr) {
            throw input_error("unset-variable"_name, place, fmt::format("the environment variable {} is not set", name),
                              "export it, or write the value here");
        }
        return value;
    }

    std::string_view rest_;
    Place place_;
};

}  // namespace

std::vector<Word> read_list_words(const fs::path& path) {
    const std::string text = read_text(path);
    return Scanner(text, path.string()).words();
}

}  // namespace hilt::cli
