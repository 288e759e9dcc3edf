// Finds the file that `$readmemh` or `$readmemb` names, as `src/verilog/memory_files.rs` does.

#include <sys/stat.h>

#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct MemoryFiles {
    using Paths = std::vector<std::string>;

    Paths callers;
    Paths listed;
    Paths folders;

    std::string find(const std::string& request) const {
        const std::string& caller = callers.at(std::stoul(request));
        const std::string name = request.substr(request.find(':') + 1);
        const auto in = [&](const std::string& folder) { return name[0] == '/' ? name : folder + "/" + name; };
        Paths choices[3] = {{in(caller.substr(0, caller.rfind('/')))}};
        const std::string end = "/" + name.substr(name.rfind("./", 0) == 0 ? 2 : 0);
        for (const std::string& path : listed) {
            if (path.size() >= end.size() && path.substr(path.size() - end.size()) == end) {
                choices[1].push_back(path);
            }
        }
        for (const std::string& folder : folders) choices[2].push_back(in(folder));

        const std::string place = caller + " stopped the simulation: ";
        for (const Paths& paths : choices) {
            std::string found;
            struct stat first = {}, other = {};
            for (const std::string& path : paths) {
                if (stat(path.c_str(), &other) != 0 || !S_ISREG(other.st_mode)) continue;
                if (found.empty()) {
                    found = path;
                    first = other;
                } else if (other.st_dev != first.st_dev || other.st_ino != first.st_ino) {
                    throw std::runtime_error(place + "`" + name + "` could be `" + found + "` or `" + path +
                                             "`; rename one of them");
                }
            }
            if (!found.empty()) return found;
        }
        throw std::runtime_error(place + "cannot find `" + name +
                                 "` in this source's folder or among `sources`; list its path under `sources`");
    }
};

// Verilator 5.006 drops the last word of a file with no final newline, so it gets a copy that has
// one.
class MemoryFile {
    std::shared_ptr<std::FILE> copy;
    std::string copy_path;
    std::string own_path;

public:
    std::string open(const std::string& path) {
        std::ifstream file(path, std::ios::binary);
        if (!file.seekg(-1, std::ios::end) || file.get() == '\n') return path;
        const std::string text = std::string(std::istreambuf_iterator<char>(file.seekg(0)), {}) + "\n";
        std::FILE* made = std::tmpfile();
        if (made != nullptr) copy.reset(made, std::fclose);
        if (made == nullptr || std::fwrite(text.data(), 1, text.size(), made) != text.size() ||
            std::fseek(made, 0, SEEK_SET) != 0) {
            throw std::runtime_error("cannot write a temporary copy of `" + path + "`");
        }
        own_path = path;
        return copy_path = "/dev/fd/" + std::to_string(fileno(made));
    }

    std::string original(const std::string& path) const { return path == copy_path ? own_path : path; }
};
