function plain = pyml_is_plain(values)
  % Whether a cell holds only numbers and text, in cells and structs of any depth.
  level = values(:);
  plain = true;
  while plain && ~isempty(level)
    level = level(~builtin('cellfun', 'isreal', level) & ~builtin('cellfun', 'isnumeric', level));
    structs = builtin('cellfun', 'isclass', level, 'struct');
    plain = builtin('all', structs | builtin('cellfun', 'isclass', level, 'cell'));
    if plain
      level(structs) = builtin('cellfun', @struct2cell, level(structs), 'UniformOutput', false);
      level = builtin('cellfun', @vec, level, 'UniformOutput', false);
      level = builtin('vertcat', level{:});
    end
  end
end
