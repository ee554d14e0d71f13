#include "host/frontend/verilog/elaborate/elaboration.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/diagnostics/CompilationDiags.h>
#include <slang/diagnostics/DeclarationsDiags.h>
#include <slang/diagnostics/DiagnosticEngine.h>
#include <slang/diagnostics/ExpressionsDiags.h>
#include <slang/diagnostics/LookupDiags.h>
#include <slang/diagnostics/ParserDiags.h>
#include <slang/diagnostics/PreprocessorDiags.h>
#include <slang/driver/SourceLoader.h>
#include <slang/parsing/Lexer.h>
#include <slang/parsing/Parser.h>
#include <slang/parsing/Preprocessor.h>
#include <slang/syntax/AllSyntax.h>

#include "host/frontend/verilog/elaborate/debug_code.hpp"
#include "host/frontend/verilog/elaborate/libraries.hpp"
#include "host/frontend/verilog/elaborate/queries.hpp"
#include "host/frontend/verilog/elaborate/size_limits.hpp"
#include "host/model/design/boundary.hpp"

namespace hilt {
namespace {

using syntax::SyntaxKind;
using Definitions = std::map<std::string, const syntax::SyntaxNode*>;

slang::Bag parse_options(const DesignOptions& options, bool verilog_keywords, bool is_simulated) {
    // hilt tests the hardware, so it reads the source as a synthesis tool does.
    slang::parsing::PreprocessorOptions preprocessor;
    preprocessor.predefineSource = "-D";
    preprocessor.predefines = options.defines;
    if (!is_simulated) preprocessor.predefines.emplace_back("SYNTHESIS=1");
    preprocessor.additionalIncludePaths = options.include_folders;
    for (const fs::path& file : options.files) {
        preprocessor.additionalIncludePaths.push_back(fs::absolute(file).parent_path());
    }
    preprocessor.additionalIncludePaths.push_back(options.folder.empty() ? fs::current_path() : options.folder);
    if (verilog_keywords)
        preprocessor.keywordMapping.emplace_back("/.../*.v", slang::parsing::KeywordVersion::v1364_2005);

    slang::parsing::LexerOptions lexer;
    for (const std::string_view vendor : {"pragma", "synopsys", "synthesis"}) {
        if (is_simulated) break;
        using Handler = slang::parsing::CommentHandler;
        lexer.commentHandlers[vendor]["translate_off"] = {Handler::TranslateOff, "translate_on"};
        lexer.commentHandlers[vendor]["synthesis_off"] = {Handler::TranslateOff, "synthesis_on"};
    }
    slang::Bag bag;
    bag.set(preprocessor);
    bag.set(lexer);
    return bag;
}

using Macros = std::vector<const syntax::DefineDirectiveSyntax*>;

/// The files form one compilation unit, so that a macro from one is seen in the next. `macros` are those from before,
/// and then those for what follows.
std::shared_ptr<syntax::SyntaxTree> parse_unit(const std::vector<slang::SourceBuffer>& files,
                                               slang::SourceManager& sources, const slang::Bag& bag, Macros& macros) {
    auto tree = syntax::SyntaxTree::fromBuffers(files, sources, bag, macros);
    const std::set<std::string_view> guards = guards_inside_modules(*tree);
    if (!guards.empty() && files.size() > 1) {
        const std::string forget = fmt::format("`undef {}\n", fmt::join(guards, "\n`undef "));
        std::vector<slang::SourceBuffer> apart;
        for (const slang::SourceBuffer& file : files) apart.insert(apart.end(), {file, sources.assignText(forget)});
        tree = syntax::SyntaxTree::fromBuffers(apart, sources, bag, macros);
    }
    macros.assign(tree->getDefinedMacros().begin(), tree->getDefinedMacros().end());
    std::erase_if(macros, [&](const auto* macro) { return guards.contains(macro->name.valueText()); });
    return tree;
}

std::string hint_for(const slang::Diagnostic& diagnostic) {
    if (diagnostic.code == slang::diag::ParseTreeTooDeep)
        return "write a long chain of 'else if' or '?:' as a 'case', which may have any number of arms";
    if (diagnostic.code == slang::diag::UnknownModule)
        return "add the file that declares it, name its folder with -y, or leave it out with --black-box";
    if (diagnostic.code == slang::diag::UnknownPackage || diagnostic.code == slang::diag::UnknownClassOrPackage) {
        return "add the file that declares it, or name its folder with -y";
    }
    if (diagnostic.code == slang::diag::CouldNotOpenIncludeFile) return "name its folder with -I";
    if (diagnostic.code == slang::diag::ParamHasNoValue) return "give it a value, with -G if it is the top module's";
    if (diagnostic.code == slang::diag::InvalidTopModule)
        return "give each parameter that has no default a value with -G";
    if (diagnostic.code == slang::diag::AssignToNet) return "declare it as 'reg' or 'logic'";
    if (diagnostic.code == slang::diag::UnknownDirective) return "define it with -D, or list the file that does first";
    return "correct the source, or check that -D, -I and -G match how you build it";
}

std::string name_of(const syntax::SyntaxNode& member) {
    const bool instantiable = member.kind == SyntaxKind::ModuleDeclaration ||
                              member.kind == SyntaxKind::InterfaceDeclaration ||
                              member.kind == SyntaxKind::ProgramDeclaration;
    return instantiable ? std::string(member.as<syntax::ModuleDeclarationSyntax>().header->name.valueText()) : "";
}

const auto& members_of(const syntax::SyntaxTree& tree) {
    return tree.root().as<syntax::CompilationUnitSyntax>().members;
}

enum class Binds : std::uint8_t { counted, ignored };

/// Adds the names of the modules and interfaces that `node` refers to.
void collect_uses(const syntax::SyntaxNode& node, Binds binds, std::set<std::string>& names) {
    if (node.kind == SyntaxKind::BindDirective && binds == Binds::ignored) return;
    if (const auto* instantiation = node.as_if<syntax::HierarchyInstantiationSyntax>()) {
        names.emplace(instantiation->type.valueText());
    }
    if (node.kind == SyntaxKind::InterfacePortHeader || node.kind == SyntaxKind::NamedType) {
        names.emplace(node.getFirstToken().valueText());
    }
    for (const syntax::SyntaxNode* child : child_nodes(node)) collect_uses(*child, binds, names);
}

}  // namespace

Elaboration::Elaboration(const DesignOptions& options)
    : folder_(options.folder), has_first_rules_(options.has_first_rules) {
    if (options.files.empty() && options.texts.empty())
        throw input_error("no-design"_name, {}, "no design files were given", "name them, as in 'hilt mcdc top.sv'");
    const auto check_syntax = [&] {
        for (const auto& tree : trees_) throw_errors(tree->diagnostics());
    };
    parse(options, false);
    try {
        check_syntax();
    } catch (const Error& as_system_verilog) {
        // Plain Verilog may use words such as `bit` and `do` as names.
        parse(options, true);
        for (const auto& tree : trees_) {
            if (std::ranges::any_of(tree->diagnostics(), [&](const auto& each) { return is_error(each); })) throw;
        }
    }
    top_name_ = infer_top(options);
    make_black_boxes(options);
    add_predicates(options);
    select_declarations(top_name_);
    compile(top_name_, options.parameters);
    if (!has_first_rules_) limit_hierarchy(*this);
    add_shell(options);
    throw_errors(compilation_->getAllDiagnostics());
    debug_code_ = find_debug_code(*this);
    measure_macros();
}

Elaboration::Elaboration(const DesignOptions& options, const Elaboration& hardware)
    : folder_(options.folder), is_simulated_(true) {
    parse(options, hardware.has_verilog_keywords_);
    declarations_ = members();
    measure_macros();
}

std::vector<const syntax::SyntaxNode*> Elaboration::members() const {
    std::vector<const syntax::SyntaxNode*> all;
    for (const auto& tree : trees_) std::ranges::copy(members_of(*tree), std::back_inserter(all));
    return all;
}

void Elaboration::measure_macros() {
    for (const syntax::SyntaxNode* declaration : declarations_) {
        for (auto token = declaration->tokens_begin(); token != declaration->tokens_end(); ++token) {
            const slang::SourceLocation location = (*token).location();
            if (sources_->isMacroLoc(location)) ++macro_sizes_[sources_->getFullyExpandedLoc(location)];
        }
    }
}

void Elaboration::parse(const DesignOptions& options, bool verilog_keywords) {
    has_verilog_keywords_ = verilog_keywords;
    trees_.clear();
    given_names_.clear();
    library_buffers_.clear();
    sources_ = std::make_unique<slang::SourceManager>();
    const auto load = [&](const std::vector<fs::path>& files) {
        std::vector<slang::SourceBuffer> loaded;
        for (const fs::path& file : files) {
            const std::string text = read_text(file) + "\n";
            const fs::path full = fs::weakly_canonical(file);
            if (!given_names_.emplace(full, file.string()).second || sources_->isCached(full)) continue;
            loaded.push_back(sources_->assignText(full.string(), text));
        }
        return loaded;
    };

    const slang::Bag bag = parse_options(options, verilog_keywords, is_simulated_);
    std::vector<slang::SourceBuffer> buffers = load(options.files);
    for (const SourceText& source : options.texts) buffers.push_back(sources_->assignText(source.name, source.text));
    Macros macros;
    trees_.push_back(parse_unit(buffers, *sources_, bag, macros));
    if (const auto libraries = load(options.library_files); !libraries.empty()) {
        Macros own = macros;
        trees_.push_back(parse_unit(libraries, *sources_, bag, own));
        drop_repeated_modules(*trees_.front(), *trees_.back());
        for (const slang::SourceBuffer& library : libraries) library_buffers_.insert(library.id);
    }
    const auto find_module = [&](std::string_view name) {
        for (const fs::path& folder : options.library_folders) {
            for (const char* extension : {".sv", ".v"}) {
                const fs::path file = folder / (std::string(name) + extension);
                const auto found = fs::exists(file) ? load({file}) : std::vector<slang::SourceBuffer>();
                if (!found.empty()) return found.front();
            }
        }
        return slang::SourceBuffer();
    };
    slang::driver::SourceLoader::loadTrees(trees_, find_module, *sources_, bag, macros);
}

std::string Elaboration::infer_top(const DesignOptions& options) const {
    Definitions modules;
    std::set<std::string> used;
    for (const syntax::MemberSyntax* member : members_of(*trees_.front())) {
        if (member->kind == SyntaxKind::ModuleDeclaration) modules.emplace(name_of(*member), member);
        std::set<std::string> uses;
        collect_uses(*member, Binds::counted, uses);
        uses.erase(name_of(*member));
        used.merge(uses);
    }
    const Place first_file{options.files.empty() ? options.texts.front().name : options.files.front().string()};
    if (modules.empty())
        throw input_error("no-module"_name, first_file, "no module is declared here", "name the files of your design");

    std::vector<std::string> names;
    for (const auto& [name, module] : modules) {
        if (name == options.top) return name;
        if (!options.top.empty() || !used.contains(name)) names.push_back(name);
    }
    if (!options.top.empty()) {
        throw input_error("unknown-module"_name, first_file,
                          fmt::format("there is no module '{}' in the design's files", options.top),
                          fmt::format("give --top one of: {}", fmt::join(names, ", ")));
    }
    if (names.size() == 1) return names.front();
    if (names.empty())
        throw input_error("no-top"_name, first_file, "every module is used by another", "name the top one with --top");
    throw error("several-tops"_name, modules[names[1]]->getFirstToken().location(),
                fmt::format("the top module could be any of '{}'", fmt::join(names, "', '")),
                fmt::format("choose one, as in --top {}", names.front()));
}

void Elaboration::select_declarations(const std::string& top) {
    Definitions definitions;
    for (const auto& tree : trees_) {
        for (const syntax::MemberSyntax* member : members_of(*tree)) definitions.emplace(name_of(*member), member);
    }
    std::set<std::string> used{top};
    for (std::vector<std::string> pending{top}; !pending.empty();) {
        std::set<std::string> uses;
        collect_uses(*definitions[pending.back()], Binds::ignored, uses);
        pending.pop_back();
        for (const std::string& name : uses) {
            if (!name.empty() && definitions.contains(name) && used.insert(name).second) pending.push_back(name);
        }
    }
    for (const auto& tree : trees_) {
        for (const syntax::MemberSyntax* member : members_of(*tree)) {
            const std::string name = name_of(*member);
            if (name.empty() || used.contains(name)) declarations_.push_back(member);
        }
    }
    // A package that was found in a library folder comes after its users, where other tools would not see it.
    std::ranges::stable_partition(declarations_, [](const auto* member) { return name_of(*member).empty(); });
}

ast::CompilationOptions lenient_settings() {
    using enum ast::CompilationFlags;
    ast::CompilationOptions settings;
    for (const ast::CompilationFlags flag :
         {AllowHierarchicalConst, RelaxEnumConversions, AllowUseBeforeDeclare, RelaxStringConversions,
          AllowRecursiveImplicitCall, AllowBareValParamAssignment, AllowSelfDeterminedStreamConcat,
          AllowMergingAnsiPorts, DisableInstanceCaching, IgnoreUninstantiatedModules, AllowTopLevelIfacePorts}) {
        settings.flags |= flag;
    }
    settings.errorLimit = UINT32_MAX;  // Some errors are passed over, and must not end the work.
    settings.defaultTimeScale = slang::TimeScale();
    return settings;
}

void Elaboration::compile(const std::string& top, const std::vector<std::string>& parameters) {
    ast::CompilationOptions settings = lenient_settings();
    settings.topModules.emplace(compiled_top_ = top);
    std::ranges::copy_if(parameters, std::back_inserter(settings.paramOverrides),
                         [](const std::string& assignment) { return split_parameter(assignment).owner.empty(); });
    slang::Bag bag;
    bag.set(settings);
    call_values_.clear();
    compilation_ = std::make_unique<ast::Compilation>(bag);
    for (const auto& tree : trees_) compilation_->addSyntaxTree(tree);
    if (shell_) compilation_->addSyntaxTree(shell_);
    const auto tops = compilation_->getRoot().topInstances;
    if (tops.empty()) throw_errors(compilation_->getAllDiagnostics());
    top_ = tops.front();
}

bool Elaboration::is_debug(const syntax::SyntaxNode& node) const {
    if (debug_code_.nodes.empty()) return false;
    return debug_code_.nodes.contains(&node) || (node.parent != nullptr && is_debug(*node.parent));
}

bool Elaboration::is_error(const slang::Diagnostic& diagnostic) const {
    return (diagnostic.isError() || diagnostic.code == slang::diag::DuplicateDefinition ||
            diagnostic.code == slang::diag::Redefinition) &&
           std::ranges::none_of(trees_, [&](const auto& tree) { return is_in_specify(*tree, diagnostic.location); });
}

void Elaboration::throw_errors(const slang::Diagnostics& diagnostics) const {
    std::vector<const slang::Diagnostic*> errors;
    for (const slang::Diagnostic& diagnostic : diagnostics) {
        if (is_error(diagnostic)) errors.push_back(&diagnostic);
    }
    if (errors.empty()) return;
    const slang::DiagnosticEngine engine(*sources_);
    const slang::Diagnostic& first = *errors.front();
    if (is_added(first.location) && first.code == slang::diag::Redefinition) {
        throw input_error("name-taken"_name, place(first.location),
                          "the monitor is called 'monitor' in the top module, which has that name already",
                          "rename the design's own");
    }
    const std::string hint = is_added(first.location)
                                 ? fmt::format("write SystemVerilog that would be right inside module '{}'", top_name_)
                                 : hint_for(first);
    Diagnostic shown = error("bad-verilog"_name, first.location, engine.formatMessage(first), hint).diagnostic();
    constexpr std::size_t most_shown = 5;
    for (std::size_t i = 1; i < std::min(errors.size(), most_shown); ++i) {
        shown.detail +=
            fmt::format("{}: error: {}\n", to_text(place(errors[i]->location)), engine.formatMessage(*errors[i]));
    }
    if (errors.size() > most_shown) shown.detail += fmt::format("  and {} more\n", errors.size() - most_shown);
    throw Error(ExitStatus::bad_input, shown);
}

}  // namespace hilt
