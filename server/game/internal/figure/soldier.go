package main

type material int

const (
	team material = iota // the armour, which a host tints
	suit
	gear
	webbing
	visor
)

var materials = [...]struct {
	name      string
	colour    [3]float64 // linear
	roughness float64
	glow      [3]float64
}{
	team:    {name: "team", colour: [3]float64{0.72, 0.72, 0.7}, roughness: 0.5},
	suit:    {name: "suit", colour: [3]float64{0.105, 0.12, 0.14}, roughness: 0.95},
	gear:    {name: "gear", colour: [3]float64{0.028, 0.03, 0.036}, roughness: 0.65},
	webbing: {name: "webbing", colour: [3]float64{0.42, 0.37, 0.27}, roughness: 0.9},
	visor:   {name: "visor", colour: [3]float64{0.9, 0.5, 0.08}, roughness: 0.2, glow: [3]float64{0.55, 0.27, 0.03}},
}

// soldier is a soft suit that bends at the joints, under rigid armour and gear.
func soldier() *model {
	m := &model{}
	m.helmet()
	m.torso()
	m.belt()
	for _, s := range sides {
		m.arm(s)
		m.leg(s)
		m.boot(s)
	}
	return m
}

func (m *model) helmet() {
	m.on(left, neck).loft(gear,
		oval(0, -0.03, 0.072, 0.076).with(chest, 1), oval(0, 0.04, 0.066, 0.068), oval(0, 0.11, 0.068, 0.07).with(head, 1))

	p := m.on(left, head)
	p.loft(gear, oval(0.02, -0.012, 0.06, 0.05), oval(0.008, 0.03, 0.094, 0.08), oval(0, 0.14, 0.1, 0.09))
	p.loft(team, // the dome
		oval(0.002, 0.132, 0.122, 0.106), oval(0.004, 0.138, 0.132, 0.114), oval(0.002, 0.152, 0.128, 0.113), oval(-0.004, 0.185, 0.114, 0.103),
		oval(-0.007, 0.214, 0.088, 0.08), oval(-0.008, 0.231, 0.052, 0.047), oval(-0.008, 0.236, 0.02, 0.018))
	p.loft(team, // round the back
		oval(-0.036, 0.04, 0.08, 0.094), oval(-0.036, 0.048, 0.092, 0.107), oval(-0.03, 0.14, 0.097, 0.111))
	p.loft(visor, oval(0.04, 0.072, 0.066, 0.074), oval(0.036, 0.084, 0.08, 0.091), oval(0.036, 0.134, 0.084, 0.095))
	p.loft(team, // the jaw
		oval(0.06, -0.012, 0.04, 0.034), oval(0.05, 0, 0.062, 0.058), oval(0.036, 0.058, 0.086, 0.09), oval(0.036, 0.068, 0.078, 0.084))
	p.box(gear, at(0.108, 0, 0.03), at(0.016, 0.026, 0.022), 0.01)
	p.box(gear, at(-0.008, 0, 0.222), at(0.07, 0.018, 0.018), 0.012)
	for _, s := range sides {
		m.on(s, head).moved(at(-0.008, 0.1, 0.095), 0, 0, -90).loft(gear,
			oval(0, 0, 0.044, 0.044), oval(0, 0.018, 0.042, 0.042), oval(0, 0.026, 0.03, 0.03))
	}
}

func (m *model) torso() {
	m.on(left, spine).loft(suit,
		oval(0, -0.225, 0.06, 0.07).with(hips, 1), oval(-0.004, -0.17, 0.108, 0.155).with(hips, 1), oval(0, -0.07, 0.106, 0.152).with(hips, 1),
		oval(0, 0.02, 0.098, 0.136).with(hips, 0.3), oval(0, 0.1, 0.104, 0.146).with(chest, 0.3), oval(0, 0.2, 0.11, 0.165).with(chest, 1),
		oval(0, 0.35, 0.095, 0.19).with(chest, 1), oval(0, 0.405, 0.06, 0.11).with(chest, 1))
	m.on(left, spine).box(gear, at(0.08, 0, 0.045), at(0.03, 0.075, 0.05), 0.02)

	p := m.on(left, chest)
	p.loft(team, // the cuirass
		oval(0, -0.05, 0.106, 0.14).rounded(0.06), oval(0.002, -0.035, 0.12, 0.154).rounded(0.065),
		oval(0.008, 0.09, 0.136, 0.178).rounded(0.075), oval(0.004, 0.17, 0.126, 0.172).rounded(0.07),
		oval(-0.004, 0.228, 0.092, 0.15).rounded(0.06), oval(-0.006, 0.24, 0.07, 0.11))
	p.loft(gear, // the collar
		oval(-0.006, 0.21, 0.104, 0.112), oval(-0.014, 0.278, 0.094, 0.1), oval(-0.014, 0.29, 0.076, 0.082))
	for _, y := range []float64{-0.066, 0, 0.066} {
		p.box(webbing, at(0.132, y, 0), at(0.022, 0.029, 0.05), 0.01)
	}
	p.box(visor, at(0.134, 0.06, 0.14), at(0.006, 0.022, 0.007), 0.003)

	p.box(gear, at(-0.15, 0, 0.08), at(0.05, 0.115, 0.13), 0.03) // the pack
	p.box(team, at(-0.19, 0, 0.105), at(0.02, 0.085, 0.085), 0.018)
	p.box(visor, at(-0.198, 0, -0.008), at(0.005, 0.045, 0.007), 0.003)
	for _, s := range sides {
		m.on(s, chest).box(webbing, at(-0.01, 0.118, 0.212), at(0.108, 0.022, 0.03), 0.02)
	}
}

func (m *model) belt() {
	p := m.on(left, hips)
	p.loft(gear, oval(0, 0.005, 0.108, 0.154), oval(0, 0.012, 0.118, 0.165), oval(0, 0.056, 0.114, 0.16), oval(0, 0.063, 0.102, 0.146))
	p.box(webbing, at(0.115, 0, 0.034), at(0.01, 0.032, 0.022), 0.006)
	for _, s := range sides {
		m.on(s, hips).moved(at(-0.03, 0.156, 0.015), 16, 0, 0).box(webbing, at(0, 0, 0), at(0.042, 0.025, 0.048), 0.012)
	}
}

func (m *model) arm(s side) {
	const elbow = -upperArmLength
	p := m.on(s, upperArm)
	p.loft(suit,
		oval(0, elbow-0.045, 0.02, 0.02), oval(0, elbow-0.025, 0.042, 0.042), oval(0, elbow+0.01, 0.049, 0.048), oval(0.003, -0.14, 0.06, 0.056),
		oval(0, 0, 0.062, 0.06), oval(0, 0.045, 0.035, 0.035).with(chest, 0.3))
	p.loft(team, // the pauldron
		oval(0, -0.105, 0.062, 0.058), oval(0, -0.095, 0.074, 0.07), oval(0, -0.01, 0.083, 0.08), oval(0, 0.04, 0.068, 0.066),
		oval(0, 0.066, 0.036, 0.036))
	p.loft(webbing, oval(0.002, -0.15, 0.062, 0.058), oval(0.002, -0.144, 0.066, 0.062), oval(0.002, -0.11, 0.066, 0.062))

	const wrist = -lowerArmLength
	p = m.on(s, lowerArm)
	p.loft(suit, oval(0, wrist-0.015, 0.03, 0.028).with(hand, 1), oval(0, wrist+0.03, 0.034, 0.032), oval(0, -0.05, 0.048, 0.047),
		oval(0, 0.01, 0.044, 0.044))
	p.loft(team, oval(0, wrist+0.025, 0.036, 0.034), oval(0, wrist+0.035, 0.044, 0.042), oval(-0.004, -0.09, 0.057, 0.055),
		oval(-0.006, -0.07, 0.05, 0.048))
	p.box(gear, at(-0.032, 0, -0.012), at(0.025, 0.038, 0.045), 0.022)

	p = m.on(s, hand)
	p.loft(gear, oval(0, -0.1, 0.034, 0.022).rounded(0.015), oval(0, -0.085, 0.046, 0.034).rounded(0.018),
		oval(0, -0.03, 0.044, 0.032).rounded(0.018), oval(0, 0.008, 0.034, 0.031))
	p.box(webbing, at(0, 0.03, -0.055), at(0.032, 0.008, 0.024), 0.006)
	p.moved(at(0.038, -0.016, -0.045), 0, 20, 0).box(gear, at(0, 0, -0.01), at(0.015, 0.016, 0.034), 0.012) // the thumb
}

func (m *model) leg(s side) {
	const knee = -thighLength
	p := m.on(s, upperLeg)
	p.loft(suit,
		oval(0, knee-0.055, 0.03, 0.03), oval(0, knee-0.03, 0.056, 0.054), oval(0, knee+0.02, 0.067, 0.064), oval(0.004, -0.24, 0.088, 0.08),
		oval(0, -0.08, 0.1, 0.09), oval(0, 0.01, 0.09, 0.076).with(hips, 0.4), oval(0, 0.06, 0.06, 0.05).with(hips, 0.8))
	p.moved(at(0.056, 0.02, 0), 18, 0, 0).loft(team,
		oval(-0.004, -0.325, 0.028, 0.04).rounded(0.02), oval(0, -0.305, 0.04, 0.056).rounded(0.03),
		oval(0.008, -0.14, 0.048, 0.07).rounded(0.035), oval(0.006, -0.11, 0.038, 0.054).rounded(0.03))
	p.loft(gear, oval(0.003, -0.245, 0.089, 0.082), oval(0.003, -0.24, 0.092, 0.085),
		oval(0.003, -0.21, 0.095, 0.087), oval(0.003, -0.205, 0.09, 0.083))
	p.box(webbing, at(-0.018, 0.088, -0.22), at(0.04, 0.018, 0.055), 0.012)

	const ankle = -shinLength
	p = m.on(s, lowerLeg)
	p.loft(suit, oval(0, ankle+0.08, 0.046, 0.044), oval(-0.012, -0.14, 0.07, 0.064),
		oval(0, -0.02, 0.062, 0.06), oval(0, 0.025, 0.045, 0.045))
	p.box(gear, at(0.046, 0, -0.005), at(0.03, 0.052, 0.062), 0.028)
	p.loft(team, oval(0.018, ankle+0.1, 0.036, 0.04).rounded(0.026), oval(0.018, ankle+0.115, 0.044, 0.05).rounded(0.032),
		oval(0.022, -0.11, 0.052, 0.064).rounded(0.04), oval(0.024, -0.075, 0.04, 0.048).rounded(0.03))
	p.loft(gear, oval(0.002, ankle-0.02, 0.056, 0.047).with(foot, 1), oval(0, ankle+0.04, 0.052, 0.048).with(foot, 0.3),
		oval(-0.002, ankle+0.125, 0.06, 0.056), oval(-0.002, ankle+0.133, 0.05, 0.046))
}

func (m *model) boot(s side) {
	const sole = -ankleHeight
	p := m.on(s, foot)
	p.loft(gear, oval(0.03, sole+0.015, 0.1, 0.052).rounded(0.03), oval(0.03, sole+0.055, 0.098, 0.052).rounded(0.035),
		oval(0.012, sole+0.09, 0.072, 0.046), oval(0.002, sole+0.115, 0.05, 0.042))
	p.box(webbing, at(0.025, 0, sole+0.011), at(0.1, 0.056, 0.011), 0.008)

	floor := sole - ball.Z
	p = m.on(s, toes)
	p.loft(gear, oval(0.022, floor+0.015, 0.056, 0.052).rounded(0.035), oval(0.02, floor+0.045, 0.054, 0.051).rounded(0.035),
		oval(0.008, floor+0.064, 0.036, 0.038))
	p.loft(webbing, oval(0.03, floor, 0.05, 0.054).rounded(0.03), oval(0.03, floor+0.022, 0.053, 0.056).rounded(0.03))
}
