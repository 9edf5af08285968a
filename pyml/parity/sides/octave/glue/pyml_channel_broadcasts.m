function count = pyml_channel_broadcasts(action, ~, printed)
  % How often a call expanded an operand, which Octave can be made to warn of.
  % See inputs/infer/probe.py.
  state = 'off';
  if strcmp(action, 'before')
    state = 'on';
  end
  builtin('warning', state, 'Octave:language-extension');
  count = builtin('numel', builtin('strfind', printed, 'automatic broadcast'));
end
