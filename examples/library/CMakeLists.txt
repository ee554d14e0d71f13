cmake_minimum_required(VERSION 3.25)
project(credits LANGUAGES CXX)

find_package(hilt REQUIRED)
enable_testing()
hilt_add_test(credits_test credits_test.cpp)
