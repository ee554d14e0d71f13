#include "host/app/project/file_list.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "host/app/project/list_words.hpp"
#include "host/model/text/names.hpp"

namespace hilt::cli {
namespace {

/// Simulators' switches for what hilt always does.
bool is_redundant(std::string_view word) {
    return word == "-sv" || word == "-sverilog" || word == "+v2k" || word == "+librescan";
}

const Option* option_for(std::string_view word) {
    if (word == "--top" || word == "-top" || word == "--top-module") return find_option("top");
    const Option* option = word.size() >= 2 && word.starts_with('-') ? find_option(word[1]) : nullptr;
    if (option == nullptr || !option->of_design) return nullptr;
    // Only these take their value in the same word, so that another tool's -full64 is not a list named ull64.
    return word.size() == 2 || std::string_view("IDG").find(word[1]) != std::string_view::npos ? option : nullptr;
}

class Expander {
public:
    explicit Expander(std::vector<Diagnostic>& warnings) : warnings_(warnings) {}

    /// `root` is what the paths in a list of -f are relative to.
    void add(const Setting& setting, const fs::path& root) {
        if (setting.option->apply != nullptr) {
            settings_.push_back(setting);
            return;
        }
        const fs::path list = setting.path();
        std::error_code ignored;
        if (!fs::exists(list, ignored)) {
            throw input_error("no-file"_name, setting.place, fmt::format("there is no file list '{}'", list.string()),
                              "check the path");
        }
        if (std::ranges::any_of(open_, [&](const fs::path& other) { return fs::equivalent(list, other, ignored); })) {
            throw input_error("list-loop"_name, setting.place,
                              fmt::format("the file list '{}' includes itself", list.string()), "remove this line");
        }
        open_.push_back(list);
        add_words(read_list_words(list), setting.option->letter == 'F' ? list.parent_path() : root, root);
        open_.pop_back();
    }

    std::vector<Setting> finish() && { return std::move(settings_); }

private:
    void add_words(const std::vector<Word>& words, const fs::path& folder, const fs::path& root) {
        for (auto word = words.begin(); word != words.end(); ++word) {
            Setting setting{find_option("design"), word->text, word->place, folder};
            if (const std::vector<Setting> several = plus_settings(word->text, setting); !several.empty()) {
                settings_.insert(settings_.end(), several.begin(), several.end());
            } else if (word->text.starts_with("+libext+")) {
                check_extensions(*word);
            } else if (const Option* option = option_for(word->text)) {
                setting.option = option;
                if (option->letter != 0 && word->text.size() > 2) {
                    setting.text.erase(0, 2);
                } else if (++word != words.end()) {
                    setting.text = word->text;
                } else {
                    throw input_error("missing-value"_name, setting.place, fmt::format("{} has no value", setting.text),
                                      "write one after it");
                }
                add(setting, root);
            } else if (!word->text.starts_with('-') && !word->text.starts_with('+')) {
                settings_.push_back(setting);
            } else if (!is_redundant(word->text)) {
                throw input_error("unknown-option"_name, word->place,
                                  fmt::format("hilt has no option {} in a file list", excerpt(word->text)),
                                  "remove it; a list holds files, +incdir+, +define+, +libext+, -I, -D, -G, -y, -v, "
                                  "-f, -F and --top");
            }
        }
    }

    void check_extensions(const Word& word) {
        for (const auto part : std::views::split(std::string_view(word.text).substr(word.text.find('+', 1)), '+')) {
            const std::string_view extension(part.begin(), part.end());
            if (extension.empty() || extension == ".v" || extension == ".sv") continue;
            warnings_.push_back(
                warning_of("ignored-extension"_name, word.place,
                           fmt::format("library folders are searched for .v and .sv files, not {}", excerpt(extension)),
                           "name any such file that the design needs with -v"));
        }
    }

    std::vector<Diagnostic>& warnings_;
    std::vector<fs::path> open_;
    std::vector<Setting> settings_;
};

}  // namespace

std::vector<Setting> expand_file_lists(std::span<const Setting> settings, std::vector<Diagnostic>& warnings) {
    Expander expander(warnings);
    for (const Setting& setting : settings) expander.add(setting, setting.folder);
    return std::move(expander).finish();
}

}  // namespace hilt::cli
