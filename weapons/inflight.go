package weapons

import "time"

// MaxInFlight is how many projectiles one shooter may have in the air. A shot that would
// add more is refused as [Crowded]. Nobody else's projectiles count toward it.
const MaxInFlight = 2048

// longestDelay is more than any shot can be late by. Shots that were held up arrive ahead of
// the rate of fire.
const longestDelay = time.Second

// MostInFlight returns how many projectiles the weapon can have in the air at once: all
// that it fires in one projectile's lifetime, if none meets anything.
func (s *Spec) MostInFlight() int {
	if s.Hitscan() {
		return 0
	}
	window := s.Projectile.Lifetime + longestDelay
	shots := s.shotsWithin(window, s.Magazine, s.Reload)
	if s.Mode == Burst {
		shots = min(shots, s.shotsWithin(window, s.Burst, s.BurstPause))
	}
	return shots * s.Bullets()
}

// shotsWithin returns the most shots in a window of time, if each run of some is followed by a pause.
func (s *Spec) shotsWithin(window time.Duration, run int, pause time.Duration) int {
	interval := max(s.Interval, time.Millisecond)
	run = max(run, 1)
	cycle := time.Duration(run-1)*interval + max(pause, interval)
	return int(window/cycle)*run + min(int(window%cycle/interval)+1, run)
}
