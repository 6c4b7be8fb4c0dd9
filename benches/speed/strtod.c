// The peer of `parity compare` on dumps: two words, then numbers that must be near each other.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int differ(const char *one_name, const char *other_name) {
  FILE *one = fopen(one_name, "r"), *other = fopen(other_name, "r");
  char a[512], b[512];
  while (fgets(a, sizeof a, one) && fgets(b, sizeof b, other)) {
    char *x = strchr(strchr(a, ' ') + 1, ' '), *y = b + (x - a);
    if (memcmp(a, b, x - a)) return 1;
    while (*x != '\n')
      if (fabs(strtod(x, &x) - strtod(y, &y)) > 1e-9) return 1;
  }
  return 0;
}

int main(void) { return differ("a", "b") || differ("a", "c") || differ("b", "c"); }
