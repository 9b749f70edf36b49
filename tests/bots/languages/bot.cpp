// Plays the first legal move.
#include <iostream>
#include <string>

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        const auto legal = line.find("\"legal\":[");
        if (line.find("\"start\"") != std::string::npos) {
            std::cout << "{\"ready\":true}" << std::endl;
        } else if (legal != std::string::npos) {
            std::cout << line.substr(legal + 9, line.find('}', legal) - legal - 8) << std::endl;
        }
    }
}
