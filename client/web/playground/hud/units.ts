export function formatMetres(distance: number): string {
  return distance < 1 ? `${(100 * distance).toFixed(distance < 0.1 ? 1 : 0)} cm` : `${distance.toFixed(2)} m`;
}
