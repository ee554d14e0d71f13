#pragma once

// A simulator may see more of a design's text than synthesis does. It must not see less, or anything else in its place.

#include <optional>
#include <set>

#include "host/frontend/verilog/elaborate/elaboration.hpp"

namespace hilt::bench {

/// The whole members and statements that only the simulator sees.
class Additions {
public:
    /// Returns where `synthesised` first has something that `simulated` has not. If nowhere, it notes the additions.
    std::optional<slang::SourceLocation> compare(const syntax::SyntaxNode& synthesised,
                                                 const syntax::SyntaxNode& simulated);
    /// Whether the node is, or is in, an addition.
    [[nodiscard]] bool has(const syntax::SyntaxNode* node) const;
    /// An added statement that can skip statements of the hardware, or null.
    [[nodiscard]] const syntax::SyntaxNode* jump() const;

private:
    std::set<const syntax::SyntaxNode*> nodes_;
};

}  // namespace hilt::bench
