#pragma once

#define JVMDIFF_VERSION "0.1.0"
