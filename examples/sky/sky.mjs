// Prints the altitude and azimuth of some stars at each hour angle, in degrees.

const { atan2, cos, hypot, sin } = Math;

const DEGREE = Math.PI / 180;
const DECLINATIONS = { Sirius: -16.716, Vega: 38.784, Dubhe: 61.751 };

const latitude = Number(process.argv[2]) * DEGREE;
for (const [star, degrees] of Object.entries(DECLINATIONS)) {
  const declination = degrees * DEGREE;
  for (let hour = 0; hour < 24; hour++) {
    const angle = hour * 15 * DEGREE;
    const up = sin(latitude) * sin(declination) + cos(latitude) * cos(declination) * cos(angle);
    const north = cos(latitude) * sin(declination) - sin(latitude) * cos(declination) * cos(angle);
    const east = -cos(declination) * sin(angle);
    const azimuth = (atan2(east, north) / DEGREE + 360) % 360;
    console.log(`sky ${star} ${hour} ${atan2(up, hypot(north, east)) / DEGREE} ${azimuth}`);
  }
}
