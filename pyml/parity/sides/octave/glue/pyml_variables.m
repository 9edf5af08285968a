function held = pyml_variables(held)
  % Without an argument, it gives the base workspace and the globals. With one, it puts them back.
  % That is quicker than running the set-up code again, which changes folder twice.
  % It gives [] if the variables are not the whole state: a handle, a file or a figure may be in use.
  if nargin
    pyml_set_globals(held.globals);
    for [value, name] = held.base
      if builtin('isfield', held.linked, name)
        builtin('evalin', 'base', ['global ' name]);
      else
        builtin('assignin', 'base', name, value);
      end
    end
    return
  end
  held.globals = held.base = held.linked = builtin('struct');
  for name = builtin('who', 'global')(:)'
    held.globals.(name{1}) = of_global(name{1});
  end
  for name = builtin('evalin', 'base', 'builtin(''who'')')(:)'
    held.base.(name{1}) = builtin('evalin', 'base', name{1});
    if builtin('evalin', 'base', ['builtin(''isglobal'', ''' name{1} ''')'])
      held.linked.(name{1}) = true;
    end
  end
  is_using = ~isempty(builtin('fopen', 'all')) || ~isempty(__go_figure_handles__(true));
  if is_using || ~pyml_is_plain({held})
    held = [];
  end
end

function value_ = of_global(name_)
  builtin('eval', ['global ' name_ '; value_ = ' name_ ';']);
end
