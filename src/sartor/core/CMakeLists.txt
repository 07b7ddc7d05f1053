find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
sartor_library(core SOURCES buffer.cpp launch.cpp parallel.cpp transform.cpp PUBLIC fmt::fmt Threads::Threads)
