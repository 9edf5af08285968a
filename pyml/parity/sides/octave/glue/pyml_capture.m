function [reply, home] = pyml_capture(request, home)
  % Run a driver on the watched copy. Its calls are written as they come, by pyml_calls.
  reply = struct('stopped', '', 'file', {{}}, 'line', []);
  if ~strncmp(request.log, [home.scratch filesep()], numel(home.scratch) + 1)
    reply.stopped = 'Octave crashed or exited';  % and this one was started in its place
    return
  end
  % Logging every draw of a whole driver would have no bound.
  builtin('rmpath', request.random, home.copy{:});
  home.copy = {};
  builtin('addpath', request.capturing, request.mirrors{:});
  home.user = home.visible = builtin('path');
  builtin('rand', 'state', 1);
  builtin('randn', 'state', 2);
  builtin('cd', request.start);
  pyml_calls('start', request);
  pyml_driver_path('start', request);
  pyml_enter(request.watched);
  pyml_failed(request.fatal);
  pyml_progress(home, '.');
  try
    builtin('evalin', 'base', request.driver);
  catch problem
    if ~strcmp(problem.identifier, 'pyml:finished')
      reply.stopped = problem.message;
      reply.file = {problem.stack.file};
      reply.line = [problem.stack.line];
    end
  end
  pyml_calls('write', struct('seen', pyml_enter({})));
  pyml_driver_path('end');
end
