function seen = pyml_channel_finite(~, ~, ~)
  % This channel only rewrites the original, and sees nothing. See inputs/infer/nonfinite.py.
  seen = [];
end
