#pragma once

#include <initializer_list>

#include "tests/support/workspace.hpp"

namespace hilt::testing {

/// A workspace with some empty files, which is the current folder while it lives.
class CurrentFolder : public Workspace {
public:
    CurrentFolder(std::initializer_list<const char*> files) {
        for (const char* file : files) write(file, "");
        fs::current_path(path());
    }
    CurrentFolder(const CurrentFolder&) = delete;
    CurrentFolder& operator=(const CurrentFolder&) = delete;
    ~CurrentFolder() { fs::current_path(before_); }

private:
    fs::path before_ = fs::current_path();
};

}  // namespace hilt::testing
