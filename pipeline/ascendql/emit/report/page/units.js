// As ascendql/units.py writes them.

export const UNKNOWN = "N/A";
const TIME_UNITS = ["ns", "µs", "ms", "s"];

const known = (write) => (value) => (value == null ? UNKNOWN : write(value));
const grouped = (digits) => digits.replace(/^(-?\d+)/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
const powerOf = (value, base, units) => units.slice(1).filter((_, at) => Math.abs(value) >= base ** (at + 1)).length;

const withUnit = (base, units) =>
  known((value) => {
    if (!value) return "0";
    const power = powerOf(value, base, units);
    const scaled = value / base ** power;
    const decimals = Math.abs(scaled) < 10 ? 2 : 1;
    return `${grouped(scaled.toFixed(power ? decimals : 0))} ${units[power]}`;
  });

export const time = withUnit(1000, TIME_UNITS);
export const bytes = withUnit(1000, ["B", "kB", "MB", "GB", "TB"]);
export const memory = withUnit(1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
export const flops = withUnit(1000, ["FLOP", "kFLOP", "MFLOP", "GFLOP", "TFLOP", "PFLOP"]);
export const speed = known((bytesPerNs) => `${grouped(bytesPerNs.toFixed(1))} GB/s`);
export const percent = known((share) => `${(100 * share).toFixed(1).replace(/^-0\.0$/, "0.0")}%`);
export const decimal = known((value) => grouped(value.toFixed(1)));
export const count = known((value) => grouped(value.toFixed(Number.isInteger(value) || value >= 100 ? 0 : 1)));
export const signed = (write) => (value) => (value > 0 && /[1-9]/.test(write(value)) ? "+" : "") + write(value);

// The unit for an axis that reaches `ns`.
export function timeUnit(ns) {
  const power = powerOf(ns, 1000, TIME_UNITS);
  return { ns: 1000 ** power, name: TIME_UNITS[power] };
}
