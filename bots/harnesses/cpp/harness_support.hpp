// Talks to the referee and reports the student's errors. You need not change this file.
#pragma once

#include <cxxabi.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>
#ifdef HARNESS_BACKTRACE
#include <backtrace.h>
#endif

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#ifndef STAFF_HEADER
#define STAFF_HEADER ""
#endif
#ifdef __linux__
extern "C" char __executable_start, etext;
#endif

namespace harness {

namespace detail {

// The entries of a JSON list, or the members of an object. The referee puts no spaces between them.
inline std::vector<std::string_view> parts(std::string_view json) {
    std::vector<std::string_view> found;
    if (json.empty() || (json[0] != '[' && json[0] != '{')) return found;
    bool quoted = false;
    for (size_t start = 1, end = 1, depth = 1; depth > 0 && end < json.size(); end++) {
        char each = json[end];
        if (each == '\\') end++;
        if (each == '"') quoted = !quoted;
        if (quoted) continue;
        if (depth == 1 && std::strchr(",]}", each)) {
            if (end > start) found.push_back(json.substr(start, end - start));
            start = end + 1;
        }
        depth += (each == '[' || each == '{') - (each == ']' || each == '}');
    }
    return found;
}

// The value of an object's own member, or "" if it has none.
inline std::string_view member(std::string_view object, const std::string& key) {
    std::string label = '"' + key + "\":";
    for (std::string_view part : parts(object)) {
        if (part.substr(0, label.size()) == label) return part.substr(label.size());
    }
    return "";
}

inline bool is_whole(std::string_view json) {
    return !json.empty() && json.find_first_not_of("-0123456789") == json.npos;
}

inline int whole(std::string_view json) { return std::atoi(std::string(json).c_str()); }

}  // namespace detail

// The rules and the seat, which hold for a whole game.
struct Game {
    std::string message;
    int rows = detail::whole(rule("rows")), cols = detail::whole(rule("cols"));
    int connect = detail::whole(rule("connect"));
    bool gravity = rule("gravity") == "true", exact = rule("exact") == "true";
    int players = std::max(2, detail::whole(rule("players")));
    int me = number("you"), opponent = me % players + 1, seed = number("seed");
    double seconds = number("time_ms") / 1e3;

    explicit Game(std::string line) : message(std::move(line)) {}

    // Returns the JSON text of a field, a string without its quotes, or "" if there is none. A field of the
    // message itself comes before one that lies deeper, such as a rule or an option.
    std::string field(const std::string& key) const {
        std::string_view value = detail::member(message, key);
        if (size_t at = value.empty() ? message.find('"' + key + "\":") : message.npos; at != message.npos) {
            return unquoted(detail::member('{' + message.substr(at), key));
        }
        return unquoted(value);
    }

    int number(const std::string& key) const { return detail::whole(field(key)); }

private:
    std::string_view rule(const std::string& key) const {
        return detail::member(detail::member(message, "rules"), key);
    }

    static std::string unquoted(std::string_view value) {
        size_t quote = !value.empty() && value[0] == '"';
        return std::string(value.substr(quote, value.size() - 2 * quote));
    }
};

namespace detail {

inline FILE *messages, *answers;
inline sigjmp_buf out_of_time;
inline volatile sig_atomic_t searching, stop_tries;

inline bool is_in_library([[maybe_unused]] void* context) {
#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))
    auto& registers = static_cast<ucontext_t*>(context)->uc_mcontext;
#ifdef __x86_64__
    uintptr_t address = registers.gregs[REG_RIP];
#else
    uintptr_t address = registers.pc;
#endif
    return address < uintptr_t(&__executable_start) || address >= uintptr_t(&etext);
#else
    return false;
#endif
}

// A jump, unlike an exception, cannot be caught. Jumping out of malloc would corrupt the heap, so
// this waits for the search's own code. One that is never seen there is asleep, which is safe too.
inline void stop_search(int, siginfo_t*, void* context) {
    stop_tries = stop_tries + 1;
    if (!searching || (is_in_library(context) && stop_tries < 200)) return;
    searching = false;
    siglongjmp(out_of_time, 1);
}

inline void run_for(double seconds, const std::function<void()>& search) {
    struct sigaction action = {};
    action.sa_sigaction = stop_search;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(SIGALRM, &action, nullptr);
    long long micros = std::max(seconds * 1e6, 1.0);
    itimerval timer = {{0, 100}, {time_t(micros / 1000000), suseconds_t(micros % 1000000)}}, off = {};
    stop_tries = 0;
    if (sigsetjmp(out_of_time, 1) == 0) {
        searching = true;
        setitimer(ITIMER_REAL, &timer, nullptr);
        search();
        searching = false;
    }
    setitimer(ITIMER_REAL, &off, nullptr);
}

}  // namespace detail

// The position in which the student is to move. What does not fit these members is only in field().
struct Turn : Game {
    std::chrono::steady_clock::time_point received = std::chrono::steady_clock::now();
    std::vector<std::vector<int>> board;
    std::vector<std::pair<int, int>> legal = cells("legal"), moves = cells("moves");

    explicit Turn(std::string line) : Game(std::move(line)) {
        for (std::string_view row : detail::parts(detail::member(message, "board"))) {
            board.emplace_back();
            for (std::string_view cell : detail::parts(row)) {
                board.back().push_back(detail::is_whole(cell) ? detail::whole(cell) : -1);
            }
        }
    }

    // Returns the seconds that remain for this move.
    double time_left() const {
        return seconds - std::chrono::duration<double>(std::chrono::steady_clock::now() - received).count();
    }

    // Returns the seconds until a loss on time, counting a clock or a bank.
    double total_time_left() const { return time_left() + spare_seconds; }

    // Runs search until it returns or the time is nearly up, and returns best(). A search that is
    // stopped runs no destructors, and what it was changing may be left half changed.
    template <class Best>
    auto best_so_far(const std::function<void()>& search, Best best) const {
        detail::run_for(time_left() - std::min(0.02 + seconds / 10, 0.5), search);
        return best();
    }

private:
    double spare_seconds = std::max(0.0, detail::whole(detail::member(message, "time_left_ms")) / 1e3 - seconds);

    std::vector<std::pair<int, int>> cells(const std::string& key) const {
        using namespace detail;
        std::vector<std::pair<int, int>> found;
        for (std::string_view move : parts(member(message, key))) {
            std::string_view row = member(move, "row"), col = member(move, "col");
            if (parts(move).size() == 2 && is_whole(row) && is_whole(col)) found.emplace_back(whole(row), whole(col));
        }
        return found;
    }
};

// A move, as the JSON object that is sent.
struct Reply {
    std::string json;

    Reply(std::string object) : json(std::move(object)) {}
    Reply(int col) : json("{\"col\":" + std::to_string(col) + "}") {}
    Reply(std::pair<int, int> cell)
        : json("{\"row\":" + std::to_string(cell.first) + ",\"col\":" + std::to_string(cell.second) + "}") {}
};

using Play = std::function<Reply(const Turn&)>;

Play start(const Game& game);

namespace detail {

// The heap may be broken by the time of a crash, so the report is built without it.
inline char error[400], places[9][200];
inline int place_count;

#ifdef HARNESS_BACKTRACE
inline int note_frame(void*, uintptr_t, const char* file, int line, const char*) {
    if (!file || std::strncmp(file, "./", 2) != 0) return 0;
    while (std::strncmp(file, "./", 2) == 0) file += 2;
    if (std::strncmp(file, "harness", 7) == 0 || std::strcmp(file, STAFF_HEADER) == 0) return 0;
    if (access(file, F_OK) != 0) return 0;
    std::snprintf(places[place_count], sizeof places[0], "%s:%d", file, line);
    // Leaving out repeats keeps a deep recursion short.
    auto is_same = [](const char* place) { return std::strcmp(place, places[place_count]) == 0; };
    place_count += std::none_of(places, places + place_count, is_same);
    return place_count == 9;
}
#endif

inline void report_crash(int number) {
    searching = false;
#ifdef HARNESS_BACKTRACE
    auto ignore = [](void*, const char*, int) {};
    if (auto* state = backtrace_create_state("harness", 0, ignore, nullptr)) {
        backtrace_full(state, 0, note_frame, ignore, nullptr);
    }
#endif
    dprintf(2, "\n%s%s%s\n", place_count ? places[0] : "", place_count ? ": " : "", *error ? error : strsignal(number));
    for (int at = 1; at < place_count; at++) dprintf(2, "  called from %s\n", places[at]);
    raise(number);
}

// Nothing here catches exceptions, so the stack is still that of the `throw`.
inline void report_exception() {
    if (const std::type_info* type = abi::__cxa_current_exception_type()) {
        const char* name = abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr);
        try {
            throw;
        } catch (const std::exception& thrown) {
            std::snprintf(error, sizeof error, "%s: %s", name ? name : type->name(), thrown.what());
        } catch (...) {
            std::snprintf(error, sizeof error, "An exception of type %s", name ? name : type->name());
        }
        error[std::strcspn(error, "\n")] = 0;
    }
    std::abort();
}

// This runs before the constructors of the student's global variables, which may print or crash.
__attribute__((constructor(101))) static void set_up() {
    messages = fdopen(dup(0), "r");
    answers = fdopen(dup(1), "w");
    dup2(open("/dev/null", O_RDONLY), 0);
    dup2(2, 1);
    std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
    std::set_terminate(report_exception);
    // A stack overflow leaves no stack for its own report.
    static char spare_stack[1 << 18];
    stack_t stack = {};
    stack.ss_sp = spare_stack;
    stack.ss_size = sizeof spare_stack;
    sigaltstack(&stack, nullptr);
    struct sigaction action = {};
    action.sa_handler = report_crash;
    action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    for (int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigaction(number, &action, nullptr);
}

}  // namespace detail
}  // namespace harness

int main() {
    using namespace harness;
    Play play;
    char* line = nullptr;
    size_t capacity = 0;
    while (getline(&line, &capacity, detail::messages) > 0) {
        Game game(line);
        if (game.field("type") == "start") {
            std::srand(game.seed);
            play = start(game);
            std::fputs("{\"ready\":true}\n", detail::answers);
        } else if (game.field("type") == "turn") {
            std::fprintf(detail::answers, "%s\n", play(Turn(line)).json.c_str());
        }
        std::fflush(stdout);
        std::fflush(detail::answers);
    }
    std::free(line);
}

// This comes last, so that the student's macros and names cannot reach the code above.
#ifdef STUDENT_FILE
#define main student_main
#include STUDENT_FILE
#undef main
#endif
