#include "sartor/io/process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sartor/core/error.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): POSIX leaves it to us.

namespace sartor {

// Its input is a socket, as only a socket can be written to without risking SIGPIPE in whoever uses this library.
Process::Process(const std::filesystem::path& program, std::vector<std::string> arguments)
    : name_(program.filename().string()) {
  std::array<int, 2> ends{};
  if (!messages_ || socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) {
    throw Error("cannot start {}: {}", name_, std::strerror(errno));
  }
  // A later program that inherited these would keep this one's input from ever ending.
  const int messages = fileno(messages_.get());
  for (const int descriptor : {ends[0], ends[1], messages}) fcntl(descriptor, F_SETFD, FD_CLOEXEC);

  std::vector<char*> pointers{name_.data()};
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  pointers.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages, STDERR_FILENO);
  const int failure = posix_spawn(&id_, program.c_str(), &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0) {
    close(ends[0]);
    throw Error("cannot start {}: {}", program.string(), std::strerror(failure));
  }
  input_ = ends[0];

  // With room for a whole frame, the writer goes on with the next while this one is read.
  const int room = 1 << 22;
  setsockopt(input_, SOL_SOCKET, SO_SNDBUF, &room, sizeof room);
}

Process::~Process() {
  if (id_ < 0) return;
  kill(id_, SIGKILL);
  reap();
}

void Process::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes = bytes.subspan(sent);
    } else if (errno != EINTR) {
      fail(reap());
    }
  }
}

void Process::wait() {
  if (const int status = reap(); status != 0) fail(status);
}

int Process::reap() {
  if (id_ < 0) return 0;
  close(std::exchange(input_, -1));
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = -1;
  return status;
}

void Process::fail(int status) const {
  if (WIFSIGNALED(status)) throw Error("{} was ended by signal {}", name_, WTERMSIG(status));
  std::array<char, 300> text{};
  if (pread(fileno(messages_.get()), text.data(), text.size() - 1, 0) <= 0) {
    throw Error("{} stopped with status {}", name_, WEXITSTATUS(status));
  }
  throw Error("{} failed: {}", name_, std::string_view(text.data(), std::strcspn(text.data(), "\r\n")));
}

}  // namespace sartor
