// FreeBSD's headers do not declare the environment.
#pragma once

extern "C" char** environ;
