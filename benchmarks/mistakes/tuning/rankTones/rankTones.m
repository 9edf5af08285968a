function tones = rankTones(a, b, freq, noise, withErrors)
% Amplitude and phase of fitted tones, strongest first.
tones.freq = freq;
tones.amp = hypot(a, b);
tones.phase = atan2(b, a) * 180 / pi;
if withErrors
  tones.ampErr = 1.96 * noise ./ sqrt(freq);
  tones.phaseErr = tones.ampErr ./ tones.amp * 180 / pi;
end
[~, order] = sort(tones.amp, 'descend');
tones.freq = tones.freq(order);
tones.amp = tones.amp(order);
tones.phase = tones.phase(order);
if withErrors
  tones.ampErr = tones.ampErr(order);
  tones.phaseErr = tones.phaseErr(order);
end
end
