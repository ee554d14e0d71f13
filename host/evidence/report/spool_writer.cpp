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
    size_ += lines.size();
    file_ << lines;
    check();
}

void SpoolWriter::copy_from(std::uint64_t size, const fs::path& path) {
    file_.flush();
    std::ifstream own(spool_->vectors(), std::ios::binary);
    own.seekg(static_cast<std::streamoff>(size));
    if (!(std::ofstream(path, std::ios::binary) << vectors_header(interface_) << own.rdbuf() << std::flush))
        file_.setstate(std::ios::failbit);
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
