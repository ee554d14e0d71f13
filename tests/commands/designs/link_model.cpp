#include "hilt_model.hpp"

class Link {
public:
    void step(const hilt::Inputs& in, hilt::Outputs& out) {
        if (!in.in_rst_n) last_ = 0;
        const bool ready = in.mode >> 1 == in.allowed >> 2 && (in.settings_enabled & 1) != 0;
        out.in_ready = ready;
        out.lamps_0__on = (in.in_valid && in.in_data > in.settings_limit) || in.lamps_1__dimmed;
        out.kept_limit = in.weights >> 2 & 15;
        out.kept_enabled = in.settings_enabled;
        out.last = last_;
        if (in.in_rst_n && in.in_valid && ready) last_ = in.in_data ^ ((in.mode & 1) != 0 ? 15 : 0);
    }

private:
    unsigned last_ = 0;
};

HILT_MODEL(Link);
