#include "host/evidence/report/emitted_section.hpp"

#include "host/evidence/report/json_text.hpp"

namespace hilt {

Section emitted_section(const Emitted& emitted) {
    Section section{"emitted", held({{"source", emitted.source.string()}, {"notes", emitted.notes}})};
    for (const std::string& note : emitted.notes)
        section.notes.push_back({section.notes.empty() ? "emitted" : "", note});
    return section;
}

}  // namespace hilt
