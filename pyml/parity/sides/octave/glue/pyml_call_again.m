function [reply, home] = pyml_call_again(request, home)
  % Repeat captured calls from the state of the generators that they found, for their work and draws.
  builtin('addpath', request.random);
  reply.work = zeros(size(request.calls));
  reply.draws = cell(size(request.calls));
  for at = 1:numel(request.calls)
    pyml_progress(home, '.');
    call = request.calls{at};
    if at == 1 || ~strcmp([call.folders{:}], [request.calls{at - 1}.folders{:}])
      builtin('addpath', call.folders{:});  % ahead of any namesake
    end
    pyml_set_globals(call.globals);
    pyml_draws('begin', 0, []);
    rand(0);  % the first draw seeds the generators
    pyml_draws('take');
    builtin('rand', 'state', call.states(:, 1));
    builtin('randn', 'state', call.states(:, 2));
    results = cell(1, call.asked);
    original = pyml_calls('handle', call.number);  % apart: Octave 7 would ask it for every output
    try
      call.values = pyml_built(call.values);
    end
    pyml_channel_work('before');
    try
      [results{:}] = original(call.values{:});
    end
    reply.work(at) = pyml_channel_work('after');
    reply.draws{at} = pyml_draws('take');
  end
end
