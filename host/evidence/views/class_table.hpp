#pragma once

#include <string>
#include <vector>

#include "host/evidence/views/board_notes.hpp"

namespace hilt {

/// The lines of the class table, with a column for each state, and why any class was not applied in one.
std::vector<std::string> class_table(const ClassResults& results);

/// What the summary says of classes, sequences and states. Nothing for another command.
std::vector<Note> class_notes(const Report& report);

}  // namespace hilt
