#include "host/evidence/report/spool_writer.hpp"

#include "host/model/vectors/vector_file.hpp"

namespace hilt {

SpoolWriter::SpoolWriter(const Interface& interface) : interface_(interface) {
    write(vectors_header(interface));
}

void SpoolWriter::write(const Rows& rows) {
    text_.clear();
    append_rows(text_, rows, interface_);
    write(text_);
}

void SpoolWriter::write(std::string_view lines) {
    hash_.add(lines);
    file_ << lines;
    check();
}

std::shared_ptr<Spool> SpoolWriter::finish() {
    file_.close();
    check();
    spool_->sha256 = hash_.finish();
    return spool_;
}

void SpoolWriter::check() const {
    if (file_) return;
    throw tool_error("cannot-write"_name, "cannot write " + spool_->vectors().string(),
                     "check the free disk space, or set TMPDIR");
}

}  // namespace hilt
