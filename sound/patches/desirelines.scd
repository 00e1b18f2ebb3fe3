// Desire Lines for SuperCollider. Evaluate this block, or run `sclang desirelines.scd`, and start
// the piece with osc.send naming the port. With osc.latency set, notes keep their time tags.
(
var port = 57130;

// gain, attack in seconds (0 swells for half the note), noise, partials' ratios and their levels
var timbres = (
	air: [0.14, 0, 3, [1], [0]],
	drone: [0.085, 0, 0, [1, 1.002, 2, 3], [1, 0.25, 0.25, 0.1]],
	step: [0.17, 0.007, 0.1, [1, 2, 4.01, 6.27], [1, 0.22, 0.2, 0.04]],
	echo: [0.17, 0.03, 0, [1, 2], [1, 0.12]],
	knock: [0.25, 0.005, 1, [1, 1.594, 2.136, 2.653], [1, 0.5, 0.3, 0.16]],
	bell: [0.17, 0.006, 0, [0.5, 1, 1.002, 2, 2.996, 4.07], [0.3, 1, 0.4, 0.34, 0.2, 0.1]],
	shimmer: [0.05, 0.09, 0, [1, 1.004], [1, 0.6]],
	chord: [0.13, 0.35, 0, [1, 1.003, 2, 3], [1, 0.35, 0.35, 0.16]],
	call: [0.06, 0, 0.2, [1, 2, 3, 4], [1, 0.3, 0.22, 0.06]],
	crackle: [0.2, 0.002, 3, [1], [0]],
	wall: [0.2, 0.04, 1, [1, 1.5, 2, 3.01], [1, 0.4, 0.45, 0.22]],
	treat: [0.14, 0.006, 0, [1, 2.32, 4.25], [1, 0.18, 0.06]],
	shock: [0.16, 0.008, 1, [1, 1.06, 1.414, 2.12], [1, 0.8, 0.6, 0.45]],
	teach: [0.11, 0.014, 0.5, [1, 2, 3, 4], [1, 0.4, 0.2, 0.09]]
);

s.waitForBoot {
	var dry = Bus.audio(s, 2), certainty = Bus.control(s), notes = Group(s);
	var halls = Group.after(notes), hush;
	var listen = { |path, action| OSCdef(path, action, path, recvPort: port) };
	// A time tag that lies ahead becomes the server's own, which is exact.
	var onTime = { |time, action|
		var ahead = time - SystemClock.seconds;
		s.makeBundle(if(ahead > 0) { ahead }, action)
	};

	timbres.keysValuesDo { |name, timbre|
		var gain, attack, noise, ratios, levels;
		#gain, attack, noise, ratios, levels = timbre;
		SynthDef("dl_" ++ name, { |pitch = 60, level = 1, x = 0.5, seconds = 1|
			var hertz = pitch.midicps, held = attack == 0;
			var shape = if(held) { Env.sine(seconds) } {
				Env.perc(attack, seconds - attack, 1, [\sin, -6])
			};
			var envelope = EnvGen.ar(shape, doneAction: 2);
			// In a struck note the higher partials die first. The air narrows as the learner grows sure.
			var fades = if(held) { 1 } { envelope.abs ** (ratios - 1).max(0).sqrt };
			var tone = (SinOsc.ar(hertz * ratios) * levels * fades).sum;
			var width = certainty.kr.lag(0.5).linexp(0, 1, 0.8, 0.04);
			var air = BPF.ar(PinkNoise.ar, hertz, width) * noise / width.sqrt;
			Out.ar(dry, Pan2.ar((tone + air) * envelope * level * gain, 2 * x - 1));
		}).add;
	};
	SynthDef(\dl_hall, { |gate = 1|
		var sound = In.ar(dry, 2), wet = FreeVerb2.ar(sound[0], sound[1], 0.35, 0.88, 0.6);
		var fade = EnvGen.ar(Env.asr(0.06, 1, 0.06), gate, doneAction: 2);
		Out.ar(0, Limiter.ar(LeakDC.ar(wet) * 1.5, -4.dbamp, 0.002) * fade);
	}).add;
	s.sync;
	Synth(\dl_hall, target: halls);

	// All sound passes through the hall: fade that, drop the notes unheard, and open an empty one.
	hush = { |time|
		onTime.(time, { halls.release });
		onTime.(max(time, SystemClock.seconds) + 0.2, {
			notes.freeAll;
			halls.freeAll;
			Synth(\dl_hall, target: halls);
		})
	};
	listen.('/note', { |message, time|
		var voice, pitch, level, x, y, seconds;
		#voice, pitch, level, x, y, seconds = message[1..];
		if(timbres[voice].notNil) {
			onTime.(time, {
				Synth("dl_" ++ voice, [pitch: pitch, level: level, x: x, seconds: seconds], notes)
			})
		}
	});
	listen.('/mind/certainty', { |message| certainty.set(message[1]) });
	listen.('/event/panic', { |message, time| hush.(time) });
	listen.('/blackout', { |message, time| if(message[1] == 1) { hush.(time) } });
	"Desire Lines is listening on port %.".format(port).postln;
};
)
