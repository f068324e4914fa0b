package sim

// Unwrap returns the number nearest to near whose low 16 bits are low. Counters
// are 64 bits wide in memory and wrap only on the wire, so this is all the
// sequence arithmetic there is.
func Unwrap[Wide ~int64, Low ~uint16](low Low, near Wide) Wide {
	return near + Wide(int16(uint16(low)-uint16(near)))
}
