// Prints the altitude and azimuth of some stars at each hour angle, in degrees.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double DEGREE = 3.14159265358979323846 / 180;

static const struct {
    const char *name;
    double declination;
} STARS[] = {{"Sirius", -16.716}, {"Vega", 38.784}, {"Dubhe", 61.751}};

int main(int count, char **arguments) {
    if (count != 2) {
        return 2;
    }
    double latitude = atof(arguments[1]) * DEGREE;
    for (size_t star = 0; star < sizeof STARS / sizeof STARS[0]; star++) {
        double declination = STARS[star].declination * DEGREE;
        for (int hour = 0; hour < 24; hour++) {
            double angle = hour * 15 * DEGREE;
            double up = sin(latitude) * sin(declination) + cos(latitude) * cos(declination) * cos(angle);
            double south = cos(angle) * sin(latitude) - tan(declination) * cos(latitude);
            double azimuth = atan2(sin(angle), south) / DEGREE + 180;
            printf("sky %s %d %.18e %.18e\n", STARS[star].name, hour, asin(up) / DEGREE, azimuth);
        }
    }
    return 0;
}
