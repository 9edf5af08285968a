function operations = pyml_channel_work(action, ~, ~)
  % How many functions and operators a call ran, by Octave's profiler.
  operations = 0;
  if builtin('strcmp', action, 'before')
    builtin('__profiler_reset__');
    builtin('__profiler_enable__', true);
    return
  end
  builtin('__profiler_enable__', false);
  if builtin('strcmp', action, 'after')
    functions = builtin('__profiler_data__');
    operations = builtin('sum', [functions.NumCalls]);
  end
end
