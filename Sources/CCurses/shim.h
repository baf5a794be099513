#define NCURSES_WIDECHAR 1
#define NCURSES_NOMACROS 1
#include <locale.h>
#include <ncurses.h>
#include <wchar.h>

// glibc declares it only for X/Open programs, and Swift cannot import macros that compute.
int wcwidth(wchar_t);
static const attr_t nigh_bold = A_BOLD, nigh_faint = A_DIM, nigh_reverse = A_REVERSE;

// Swift sees WINDOW as another type in each version of ncurses, so only C names the window.
static inline void nigh_take_keys_without_waiting(void) {
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
}
static inline int nigh_columns(void) { return getmaxx(stdscr); }
static inline int nigh_rows(void) { return getmaxy(stdscr); }
